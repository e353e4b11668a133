//! The surface of lakes and rivers as triangles, and the wet ground around all water.

use bytemuck::{Pod, Zeroable};
use foldhash::HashMap;
use glam::{UVec2, Vec2, Vec3, Vec4, vec3};
use rayon::prelude::*;

use super::PageTexels;
use crate::world::{GridRect, NO_WATER, Picture, Rtin, ScalarField, TILE, Vertex, World, byte_of};

/// No triangle is wider than this many quads.
const BLOCK_QUADS: u32 = 32;
/// Depths are compared as the share of the bottom that they hide in water this clear, within this tolerance.
const USUAL_CLARITY_M: f32 = 1.5;
const TOLERANCE: f32 = 0.015;
/// Fresh water takes on the look of the sea as it comes within this height of it.
const ESTUARY_M: f32 = 0.6;
/// A wetness map runs from ground this far above the water to ground this far under it.
pub const WETNESS_RANGE_M: f32 = 1.0;

#[derive(Debug, Clone, Copy, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct WaterVertex {
    pub position: Vec3,
    /// Negative on the shore.
    pub depth_m: f32,
    /// Metres per second, along X and Z.
    pub velocity: Vec2,
    /// The normal's X and Z where its Y is 1.
    pub lean: Vec2,
    /// Both from 0 to 1.
    pub foam: f32,
    pub sea_share: f32,
}

/// The water over some tiles' quads. It reaches a little way under its shores.
#[derive(Default)]
pub struct WaterMesh {
    pub vertices: Vec<WaterVertex>,
    pub indices: Vec<u32>,
}

impl WaterMesh {
    /// The terrain tiles that may have any, in a fixed order.
    pub fn tiles(world: &World) -> Vec<UVec2> {
        let with_quads = GridRect::from_size(world.terrain.quads()).coarsened(TILE);
        let around = |(at, _): (UVec2, _)| GridRect { min: at.saturating_sub(UVec2::ONE), max: at + 1 }.coords();
        let mut tiles: Vec<UVec2> = world.waters.tiles().tiles().flat_map(around).collect();
        tiles.retain(|&at| with_quads.contains(at));
        tiles.sort_unstable_by_key(|at| at.to_array());
        tiles.dedup();
        tiles
    }

    /// Shores and rivers have the ground's own triangles, and open water as few as its depths allow.
    pub fn of_tile(world: &World, tile: UVec2) -> Self {
        let first = tile * TILE;
        let corners = GridRect::from_size(UVec2::splat(TILE + 1));
        let level = |at: UVec2| level_of(world, first + at);
        let levels = ScalarField { size: corners.max, values: corners.coords().map(level).collect() };
        if levels.values.iter().all(|&level| level == NO_WATER) {
            return Self::default();
        }
        let depth_m = |at: UVec2| levels.get(at) - world.terrain.sample(first + at);
        let murk = |at: UVec2| depth_m(at).max(0.0) / (depth_m(at).max(0.0) + USUAL_CLARITY_M);
        let murks = ScalarField { size: corners.max, values: corners.coords().map(murk).collect() };
        let is_plain = |at: UVec2| {
            let mut quad = GridRect::from_corner(at, UVec2::splat(2)).intersect(corners).coords();
            let is_still = |corner: UVec2| depth_m(corner) > 0.0 && world.waters.current(first + corner).is_still();
            quad.all(|corner| levels.get(corner) == levels.get(at) && (levels.get(at) == NO_WATER || is_still(corner)))
        };
        let tolerances: Vec<f32> = corners.coords().map(|at| if is_plain(at) { TOLERANCE } else { -1.0 }).collect();
        let rtin = Rtin::of(&murks, BLOCK_QUADS, |at| tolerances[corners.index_of(at)]);

        let mut mesh = Self::default();
        let mut numbers: HashMap<UVec2, u32> = HashMap::default();
        for triangle in rtin.triangles() {
            if triangle.iter().all(|&at| levels.get(at) != NO_WATER) && triangle.iter().any(|&at| depth_m(at) > 0.0) {
                mesh.indices.extend(triangle.map(|at| {
                    *numbers.entry(at).or_insert_with(|| {
                        mesh.vertices.push(vertex(world, first + at));
                        mesh.vertices.len() as u32 - 1
                    })
                }));
            }
        }
        mesh
    }

    pub fn of_tiles(world: &World, tiles: &[UVec2]) -> Self {
        let mut whole = Self::default();
        for part in tiles.par_iter().map(|&tile| Self::of_tile(world, tile)).collect::<Vec<_>>() {
            whole.indices.extend(part.indices.iter().map(|index| index + whole.vertices.len() as u32));
            whole.vertices.extend(part.vertices);
        }
        whole
    }

    /// With the velocity as texture coordinates. In the colour, red is how free of foam it is, green is the share of
    /// the sea's look, and blue is 0 over ground that is below the sea.
    pub fn tagged_vertices(&self, sea_level: Option<f32>) -> Vec<Vertex> {
        let tagged = |(plain, water): (Vertex, &WaterVertex)| {
            let is_over_sea = sea_level.is_some_and(|level| water.position.y - water.depth_m < level);
            Vertex { colour: [1.0 - water.foam, water.sea_share, f32::from(!is_over_sea), 1.0].map(byte_of), ..plain }
        };
        self.plain_vertices(0.0).into_iter().zip(&self.vertices).map(tagged).collect()
    }

    /// White, raised by `lift_m`, and with the velocity as texture coordinates.
    pub fn plain_vertices(&self, lift_m: f32) -> Vec<Vertex> {
        let plain = |water: &WaterVertex| Vertex {
            normal: vec3(water.lean.x, 1.0, water.lean.y).normalize(),
            uv: water.velocity,
            ..Vertex::at(water.position + Vec3::Y * lift_m)
        };
        self.vertices.iter().map(plain).collect()
    }
}

fn level_of(world: &World, sample: UVec2) -> f32 {
    if world.terrain.rect().contains(sample) { world.waters.inland_level(sample) } else { NO_WATER }
}

fn vertex(world: &World, sample: UVec2) -> WaterVertex {
    let spacing_m = world.terrain.spacing_m();
    let level = level_of(world, sample);
    let level_or_own = |at: UVec2| Some(level_of(world, at)).filter(|&level| level != NO_WATER).unwrap_or(level);
    let fall = |axis: UVec2| level_or_own(sample.saturating_sub(axis)) - level_or_own(sample + axis);
    let current = world.waters.current(sample);
    let xz = sample.as_vec2() * spacing_m;
    WaterVertex {
        position: vec3(xz.x, level, xz.y),
        depth_m: level - world.terrain.sample(sample),
        velocity: current.velocity(),
        lean: Vec2::new(fall(UVec2::X), fall(UVec2::Y)) / (2.0 * spacing_m),
        foam: current.foam(),
        sea_share: world.waters.sea_level().map_or(0.0, |sea| (1.0 - (level - sea) / ESTUARY_M).clamp(0.0, 1.0)),
    }
}

/// In red, how deep under any water each texel's ground is: one half at the waterline, and 0 well above it.
pub fn wetness_map(world: &World, texels: PageTexels) -> Picture {
    let waters = &world.waters;
    let sea_level = waters.sea_level().unwrap_or(NO_WATER);
    let has_inland_water = waters.tiles().tiles_in(texels.samples().coarsened(TILE)).next().is_some();
    if !has_inland_water && world.terrain.range_in(texels.samples()).min > sea_level + WETNESS_RANGE_M {
        return Picture::new(PageTexels::SIZE, vec![[0, 0, 0, u8::MAX]; PageTexels::RECT.area()]);
    }
    PageTexels::picture(|texel| {
        let sample = texels.sample(texel).min(world.terrain.quads());
        let depth_m = waters.inland_level(sample).max(sea_level) - world.terrain.sample(sample);
        Vec4::new((depth_m / WETNESS_RANGE_M).clamp(-1.0, 1.0) * 0.5 + 0.5, 0.0, 0.0, 1.0)
    })
}
