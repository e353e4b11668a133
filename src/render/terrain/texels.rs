//! Where the texels of a terrain page lie on the map.

use glam::{UVec2, Vec2, Vec4};

use crate::render::height_quadtree::{NODE_QUADS, TerrainNode};
use crate::render::map_rect::MapRect;
use crate::world::{GridRect, Picture, Terrain, byte_of};

/// Nodes at this level have one texel a sample; finer nodes use their ancestor's page.
pub const PAGE_LEVEL: u32 = 2;
/// Steps between texels along a side. There is one more texel, shared with the next page.
pub const PAGE_TEXELS: u32 = NODE_QUADS << PAGE_LEVEL;

#[derive(Clone, Copy)]
pub struct PageTexels {
    /// The centre of the first texel.
    pub origin_m: Vec2,
    pub step_m: f32,
    pub first_sample: UVec2,
    /// The samples from one texel to the next.
    pub stride: u32,
}

impl PageTexels {
    pub const SIZE: UVec2 = UVec2::splat(PAGE_TEXELS + 1);
    pub const RECT: GridRect = GridRect { min: UVec2::ZERO, max: Self::SIZE };

    pub fn of(node: TerrainNode, terrain: &Terrain) -> Self {
        let stride = node.side() / PAGE_TEXELS;
        Self {
            origin_m: node.map_rect(terrain).min,
            step_m: stride as f32 * terrain.spacing_m(),
            first_sample: node.first_sample(),
            stride,
        }
    }

    pub fn xz(self, texel: UVec2) -> Vec2 {
        self.origin_m + texel.as_vec2() * self.step_m
    }

    pub fn sample(self, texel: UVec2) -> UVec2 {
        self.first_sample + texel * self.stride
    }

    pub fn samples(self) -> GridRect {
        GridRect { min: self.first_sample, max: self.sample(Self::SIZE) }
    }

    pub fn map_rect(self) -> MapRect {
        MapRect { min: self.origin_m, max: self.xz(Self::SIZE - 1) }
    }

    /// From a value for each texel, 0 to 1 in each channel.
    pub fn picture(value: impl Fn(UVec2) -> Vec4) -> Picture {
        Picture::from_fn(Self::SIZE, |texel| value(texel).to_array().map(byte_of))
    }
}
