//! The ops for lakes and rivers.

use std::sync::Arc;

use anyhow::ensure;
use glam::Vec2;

use super::OpContext;
use super::keys::{FieldChanges, ops};
use crate::edit::{WaterEdit, usual_catchment_m2};
use crate::world::{FreshWater, Lake, LakeSettings, River, RiverSettings, by_name};

ops! { |entry|
    "add_lake" { at: [f32; 2], level: f32, settings: FieldChanges<LakeSettings> } => {
        let placed = LakeSettings { at: at.into(), level, ..LakeSettings::default() };
        check_on_terrain(entry, placed.at)?;
        WaterEdit::AddLake(Lake::new(settings.to(&placed)?))
    },
    "set_lake" { lake: String, settings: FieldChanges<LakeSettings> } => {
        let old = by_name(&entry.world.lakes, &lake)?;
        let settings = settings.to(&old.settings)?;
        if settings.at != old.settings.at {
            check_on_terrain(entry, settings.at)?;
        }
        WaterEdit::SetLake(Lake { id: old.id, settings })
    },
    "delete_lake" { lake: String } => WaterEdit::DeleteLake { lake: by_name(&entry.world.lakes, &lake)?.id },
    "add_river" { settings: FieldChanges<RiverSettings> } =>
        WaterEdit::AddRiver(changed_river(entry, &River::default(), settings)?),
    "set_river" { river: String, settings: FieldChanges<RiverSettings> } =>
        WaterEdit::SetRiver(changed_river(entry, by_name(&entry.world.rivers, &river)?, settings)?),
    "delete_river" { river: String } => WaterEdit::DeleteRiver { river: by_name(&entry.world.rivers, &river)?.id },
    "trace_river" { name: String, from: [f32; 2], ground: Option<String> } => {
        let ground = ground.map(|name| entry.ground(&name)).transpose()?;
        let template = Box::new(RiverSettings { name, ground, ..RiverSettings::default() });
        WaterEdit::TraceRiver { from: from.into(), template }
    },
    "find_rivers_and_lakes" { catchment: Option<f32>, ground: Option<String> } => WaterEdit::FindRiversAndLakes {
        catchment_m2: catchment.unwrap_or_else(|| usual_catchment_m2(entry.world)),
        ground: ground.map(|name| entry.ground(&name)).transpose()?,
    },
    "set_fresh_water" { look: FieldChanges<FreshWater> } =>
        WaterEdit::SetFreshWater(look.to(&entry.world.environment.fresh_water)?),
}

fn check_on_terrain(entry: &OpContext, xz: Vec2) -> anyhow::Result<()> {
    let Vec2 { x, y: z } = entry.world.terrain.extent_m();
    ensure!(entry.world.terrain.contains(xz), "{xz} is off the terrain, which is {x} by {z} m");
    Ok(())
}

fn changed_river(entry: &OpContext, old: &River, mut changes: FieldChanges<RiverSettings>) -> anyhow::Result<River> {
    entry.name_layers_by_id(&mut changes.0)?;
    let settings = changes.to(&old.settings)?;
    ensure!(settings.points.len() >= 2, "a river needs at least two points");
    Ok(River { id: old.id, settings: Arc::new(settings) })
}
