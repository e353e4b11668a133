//! The lakes and rivers of Sward's own exports.

use anyhow::Context;
use serde::Deserialize;

use super::{Element, FreeworldReader};
use crate::import::read_text;
use crate::world::{FreshWater, Lake, LakeSettings, River, RiverSettings, World, unused_name_among};

/// `water.json`.
#[derive(Deserialize)]
struct WaterIndex {
    look: FreshWater,
    lakes: Vec<LakeEntry>,
    rivers: Vec<RiverEntry>,
}

#[derive(Deserialize)]
struct LakeEntry {
    settings: LakeSettings,
}

#[derive(Deserialize)]
struct RiverEntry {
    settings: RiverSettings,
    /// The number of the terrain layer that is painted on its bed, from 0.
    ground: Option<usize>,
}

impl FreeworldReader<'_> {
    pub(super) fn lakes_and_rivers(&mut self, root: Element, world: &mut World) {
        let Some(file) = root.child("FreshWater").and_then(|element| element.file("File")) else { return };
        let watered = self.with_water(file, world.clone()).with_context(|| format!("cannot read {file}"));
        if let Some(watered) = self.tolerate(watered, "the lakes and rivers are left out") {
            *world = watered;
        }
    }

    fn with_water(&self, file: &str, mut world: World) -> anyhow::Result<World> {
        let WaterIndex { look, lakes, rivers } = serde_json::from_str(&read_text(&self.find_data(file)?)?)?;
        look.check()?;
        world.environment.fresh_water = look;
        for LakeEntry { mut settings } in lakes {
            settings.name = unused_name_among(&world.lakes, &settings.name);
            settings.level -= self.lift_m;
            settings.check()?;
            world.add_lake(Lake::new(settings));
        }
        for RiverEntry { mut settings, ground } in rivers {
            settings.name = unused_name_among(&world.rivers, &settings.name);
            settings.ground = ground.and_then(|index| world.ground.get(index)).map(|layer| layer.id);
            for inflow in &mut settings.inflows {
                inflow.y -= self.lift_m;
            }
            settings.check()?;
            world.add_river(River::new(settings));
        }
        Ok(world)
    }
}
