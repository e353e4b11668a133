//! The maps that shade one square of the terrain, at any level of detail.

use glam::{UVec2, Vec2, Vec3, Vec4, uvec2, vec3};

use crate::world::random::{hash_at, smoothstep, unit, value_noise};
use crate::world::{GridRect, GroundMix, Picture, ScalarField, Terrain, World, byte_of};

/// Steps between texels along a side. There is one more texel, shared with the next page.
pub const PAGE_QUADS: u32 = 128;
/// How many ground layers one page can show; the faintest of any more are left out.
pub const PALETTE_SLOTS: usize = 16;
pub const WEIGHTS_PER_SPLAT_MAP: usize = 4;
/// Convexity compares the ground with that this many texels away, and is 1 where it stands out by a quarter of that.
const CONVEXITY_RADIUS_TEXELS: u32 = 3;
const CONVEXITY_GAIN: f32 = 4.0;

/// Where a page's texels lie on the map.
#[derive(Clone, Copy)]
pub struct PageTexels {
    /// The centre of the first texel.
    pub origin_m: Vec2,
    pub step_m: f32,
    first_sample: UVec2,
    stride: u32,
}

impl PageTexels {
    pub const SIZE: UVec2 = UVec2::splat(PAGE_QUADS + 1);
    pub const RECT: GridRect = GridRect { min: UVec2::ZERO, max: Self::SIZE };

    /// With a texel for every `stride`-th sample.
    pub fn new(first_sample: UVec2, stride: u32, terrain: &Terrain) -> Self {
        let spacing_m = terrain.spacing_m();
        Self { origin_m: first_sample.as_vec2() * spacing_m, step_m: stride as f32 * spacing_m, first_sample, stride }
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

    pub fn map_box(self) -> (Vec2, Vec2) {
        (self.origin_m, self.xz(Self::SIZE - 1))
    }

    /// Every height that [`normals_and_convexity`] reads.
    pub fn heights_with_margin(self, terrain: &Terrain) -> ScalarField {
        let first = self.first_sample.as_ivec2() - (CONVEXITY_RADIUS_TEXELS * self.stride) as i32;
        terrain.read_lattice(first, self.stride, Self::SIZE.x + 2 * CONVEXITY_RADIUS_TEXELS)
    }

    /// From a value for each texel, 0 to 1 in each channel.
    pub fn picture(value: impl Fn(UVec2) -> Vec4) -> Picture {
        Picture::from_fn(Self::SIZE, |texel| value(texel).to_array().map(byte_of))
    }
}

/// For each texel, the normal, and the convexity: from -1 in a hollow to 1 on a ridge.
pub fn normals_and_convexity(terrain: &Terrain, texels: PageTexels) -> Vec<Vec4> {
    const RADIUS: u32 = CONVEXITY_RADIUS_TEXELS;
    let heights = texels.heights_with_margin(terrain);
    let value_at = |at: UVec2| {
        let neighbours = |distance: u32| {
            [at - uvec2(distance, 0), at + uvec2(distance, 0), at - uvec2(0, distance), at + uvec2(0, distance)]
                .map(|neighbour| heights.get(neighbour))
        };
        let [west, east, north, south] = neighbours(1);
        let normal = vec3(west - east, 2.0 * texels.step_m, north - south).normalize();
        let surroundings = neighbours(RADIUS);
        let rise_m = heights.get(at) - surroundings.iter().sum::<f32>() / surroundings.len() as f32;
        normal.extend((rise_m / (RADIUS as f32 * texels.step_m) * CONVEXITY_GAIN).clamp(-1.0, 1.0))
    };
    PageTexels::RECT.coords().map(|texel| value_at(texel + RADIUS)).collect()
}

/// How much of each ground layer shows on a page. Empty if the world has no ground layers.
#[derive(Default)]
pub struct GroundWeights {
    /// The ground layer that each weight is for.
    pub palette: Vec<usize>,
    /// For each texel.
    pub weights: Vec<[u8; PALETTE_SLOTS]>,
}

impl GroundWeights {
    pub fn new(world: &World, texels: PageTexels) -> Self {
        if world.ground.is_empty() {
            return Self::default();
        }
        let mix = GroundMix::new(world, texels.samples());
        let mut palette = mix.layers();
        if palette.len() > PALETTE_SLOTS {
            let mut totals = vec![0.0_f32; world.ground.len()];
            for texel in PageTexels::RECT.coords() {
                mix.visit(|mask| mask.get(texels.sample(texel)), |layer, weight| totals[layer] += weight);
            }
            palette.sort_by(|&a, &b| totals[b].total_cmp(&totals[a]));
            palette.truncate(PALETTE_SLOTS);
        }
        // A layer that is left out gives its weight to the heaviest.
        let slot_of = |layer: usize| palette.iter().position(|&shown| shown == layer).unwrap_or(0);
        let slots: Vec<usize> = (0..world.ground.len()).map(slot_of).collect();
        let texel = |texel: UVec2| {
            let mut weights = [0_u8; PALETTE_SLOTS];
            mix.visit(
                |mask| mask.get(texels.sample(texel)),
                |layer, weight| weights[slots[layer]] = weights[slots[layer]].saturating_add(byte_of(weight)),
            );
            weights
        };
        Self { weights: PageTexels::RECT.coords().map(texel).collect(), palette }
    }

    /// The splat maps: as many as the palette needs.
    pub fn pictures(&self) -> impl Iterator<Item = Picture> {
        (0..self.palette.len().div_ceil(WEIGHTS_PER_SPLAT_MAP)).map(|group| {
            Picture::new(PageTexels::SIZE, self.weights.iter().map(|all| all.as_chunks().0[group]).collect())
        })
    }
}

/// Ground with no layers: turf on the flat and rock on the steep, mottled so that the eye has something to hold.
pub fn untextured_colour(sample: UVec2, normal_and_convexity: Vec4) -> Vec3 {
    const TURF: Vec3 = vec3(0.345, 0.39, 0.235);
    const SOIL: Vec3 = vec3(0.44, 0.405, 0.29);
    const ROCK: Vec3 = vec3(0.43, 0.41, 0.385);
    const SOIL_PATCH_SAMPLES: f32 = 23.0;
    const SOIL_PER_NOISE: f32 = 0.45;
    const BASE_SOIL: f32 = 0.2;
    const SOIL_PER_CONVEXITY: f32 = 0.5;
    /// Rock starts where the normal's Y falls below the first, and takes over within the second.
    const ROCK_START: f32 = 0.84;
    const ROCK_BLEND: f32 = 0.14;
    const DARKEST_GRAIN: f32 = 0.975;
    const GRAIN: f32 = 0.05;

    let patches = value_noise(1, sample.as_vec2() / SOIL_PATCH_SAMPLES, u32::MAX);
    let soil = patches * SOIL_PER_NOISE + BASE_SOIL + normal_and_convexity.w * SOIL_PER_CONVEXITY;
    let rock = smoothstep((ROCK_START - normal_and_convexity.y) / ROCK_BLEND);
    let grain = DARKEST_GRAIN + GRAIN * unit(hash_at(0, sample));
    TURF.lerp(SOIL, soil.clamp(0.0, 1.0)).lerp(ROCK, rock) * grain
}
