//! Gives each new plant its yaw, scale, atlas cell, tint and tilt, hashed from its layer and its position.

use std::f32::consts::TAU;

use glam::Vec2;
use multiversion::multiversion;
use serde::Deserialize;

use crate::world::limits::{self, Invalid, require};
use crate::world::random::{hash_at, mix, unit};
use crate::world::{Layer, LayerId, PlantAttributes, PlantPosition, Terrain, World, by_id_mut};

/// Which column of the atlas new plants show.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(try_from = "serde_json::Value")]
pub enum AtlasCellChoice {
    Index(u32),
    Random,
}

impl Default for AtlasCellChoice {
    fn default() -> Self {
        Self::Index(0)
    }
}

impl TryFrom<serde_json::Value> for AtlasCellChoice {
    type Error = &'static str;

    fn try_from(value: serde_json::Value) -> Result<Self, Self::Error> {
        match value.as_u64().and_then(|index| index.try_into().ok()) {
            Some(index) => Ok(Self::Index(index)),
            None if value == "random" => Ok(Self::Random),
            None => Err("expected a whole number from 0, or \"random\""),
        }
    }
}

impl schemars::JsonSchema for AtlasCellChoice {
    fn schema_name() -> std::borrow::Cow<'static, str> {
        "CellChoice".into()
    }

    fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
        schemars::json_schema!({"oneOf": [{"type": "integer", "minimum": 0}, {"const": "random"}]})
    }
}

const YAW_CODES: f32 = 256.0;
const MM_PER_M: f32 = 1000.0;
/// The length of the table from which a random atlas cell is drawn.
const ATLAS_CELL_TABLE: usize = 1024;

/// A layer's variation, as random numbers for each position.
pub(in crate::edit) struct PlantRandomiser {
    seed: u64,
    /// The first code of each range, and how many codes it has.
    yaw: (u8, u32),
    scale: (u8, u32),
    atlas_cells: [u8; ATLAS_CELL_TABLE],
    tilt_radians: f32,
    lean: f32,
    offset_mm: i16,
}

impl PlantRandomiser {
    pub fn new(layer: &Layer, choice: AtlasCellChoice) -> Result<Self, Invalid> {
        let variation = &layer.settings.variation;
        let yaw_codes = ((variation.yaw[1] - variation.yaw[0]) / 360.0 * YAW_CODES).clamp(1.0, YAW_CODES) as u32;
        let [low, high] = variation.scale.map(PlantAttributes::scale_code);
        // Rounded inward, unless the range lies between two codes.
        let [low, high] = if low.ceil() <= high.floor() { [low.ceil(), high.floor()] } else { [low.round(); 2] };
        Ok(Self {
            seed: layer.seed(),
            yaw: (PlantAttributes::yaw_code(variation.yaw[0]), yaw_codes),
            scale: (low as u8, (high - low) as u32 + 1),
            atlas_cells: atlas_cell_table(layer, choice)?,
            tilt_radians: variation.tilt.to_radians(),
            lean: variation.lean,
            offset_mm: (-variation.sink * MM_PER_M).round() as i16,
        })
    }

    /// A number in `[0, 1)` that a soft rule must exceed for a plant to stand here. It never changes, so
    /// applying the rules again removes nothing more.
    #[inline]
    pub fn rule_threshold(&self, position: PlantPosition) -> f32 {
        unit(hash_at(self.seed, position.0) >> 48)
    }

    pub fn attributes(&self, terrain: &Terrain, position: PlantPosition) -> PlantAttributes {
        let bits = hash_at(self.seed, position.0);
        PlantAttributes {
            tilt: if self.is_tilted() { self.tilt(terrain, position, mix(bits)) } else { [0; 2] },
            ..self.upright(bits)
        }
    }

    pub fn attributes_for_each(&self, terrain: &Terrain, positions: &[PlantPosition]) -> Vec<PlantAttributes> {
        if self.is_tilted() {
            positions.iter().map(|&position| self.attributes(terrain, position)).collect()
        } else {
            upright_for_each(self, positions)
        }
    }

    fn is_tilted(&self) -> bool {
        self.tilt_radians > 0.0 || self.lean > 0.0
    }

    #[inline(always)]
    fn upright(&self, bits: u64) -> PlantAttributes {
        let pick =
            |(first, count): (u8, u32), bits: u64| first.wrapping_add(((u32::from(bits as u16) * count) >> 16) as u8);
        PlantAttributes {
            yaw: pick(self.yaw, bits << 8),
            scale: pick(self.scale, bits >> 8),
            // A sink is always in millimetres, which is unit 0.
            atlas_cell_and_lift_unit: self.atlas_cells[(bits >> 32) as usize % ATLAS_CELL_TABLE],
            tint: (bits >> 24) as u8,
            tilt: [0; 2],
            lift: self.offset_mm,
        }
    }

    fn tilt(&self, terrain: &Terrain, position: PlantPosition, bits: u64) -> [i8; 2] {
        let random = Vec2::from_angle(unit(bits) * TAU) * unit(bits >> 16).sqrt() * self.tilt_radians;
        let (uphill, steepness) = terrain.surface(position.xz()).gradient.normalize_and_length();
        PlantAttributes::tilt_code(random - uphill * steepness.atan() * self.lean)
    }
}

#[multiversion(targets("x86_64+avx512f+avx512vl+avx512bw+avx512dq", "x86_64+avx2"))]
fn upright_for_each(randomiser: &PlantRandomiser, positions: &[PlantPosition]) -> Vec<PlantAttributes> {
    let mut all = vec![PlantAttributes::UPRIGHT; positions.len()];
    for (attributes, position) in all.iter_mut().zip(positions) {
        *attributes = randomiser.upright(hash_at(randomiser.seed, position.0));
    }
    all
}

/// Each atlas cell as often as its weight asks.
fn atlas_cell_table(layer: &Layer, choice: AtlasCellChoice) -> Result<[u8; ATLAS_CELL_TABLE], Invalid> {
    let count = layer.atlas_cell_count();
    if let AtlasCellChoice::Index(index) = choice {
        require(index < count, || {
            format!(
                "cell {index} is past the last cell of {:?}, which is {}; cells count from 0",
                layer.name(),
                count - 1
            )
        })?;
        return Ok([index as u8; ATLAS_CELL_TABLE]);
    }
    let weight = |atlas_cell: u32| layer.settings.variation.atlas_cell_weight(atlas_cell);
    let total: f32 = (0..count).map(weight).sum();
    let mut atlas_cell = 0;
    let mut reached = weight(0);
    Ok(std::array::from_fn(|entry| {
        while (entry as f32 + 0.5) / ATLAS_CELL_TABLE as f32 * total > reached && atlas_cell + 1 < count {
            atlas_cell += 1;
            reached += weight(atlas_cell);
        }
        atlas_cell as u8
    }))
}

/// Adds plants at the given points, whatever the layer's rules say.
pub(in crate::edit) fn add_plants(
    world: &mut World,
    layer: LayerId,
    plants: &[(Vec2, Option<PlantAttributes>)],
    choice: AtlasCellChoice,
) -> Result<(), Invalid> {
    limits::check_plant_count(world.plant_count() + plants.len() as u64)?;
    let terrain = world.terrain.clone();
    if let Some((outside, _)) = plants.iter().find(|(xz, _)| !terrain.contains(*xz)) {
        let Vec2 { x, y: z } = terrain.extent_m();
        return Err(Invalid(format!("the plant at {outside} is off the terrain, which is {x} by {z} m")));
    }
    let layer = by_id_mut(&mut world.layers, layer)?;
    let randomiser = PlantRandomiser::new(layer, choice)?;
    layer.plants.insert(plants.iter().map(|&(xz, attributes)| {
        let position = PlantPosition::nearest(xz.as_dvec2());
        (position, attributes.unwrap_or_else(|| randomiser.attributes(&terrain, position)))
    }));
    Ok(())
}
