//! The ops for roads and rows.

use std::sync::Arc;

use anyhow::{bail, ensure};
use glam::Vec2;

use super::OpContext;
use super::ScriptStep;
use super::areas::MoveKey;
use super::keys::{FieldChanges, Nullable, OpKey, group, ops};
use crate::edit::{RowEdit, SceneEdit, moved_road};
use crate::starter::StarterRoad;
use crate::world::{Road, RoadId, RoadSettings, Row, RowGuide, RowSettings, SceneLayerId, by_name};

ops! { |entry|
    "add_road" { keys: RoadKeys } => SceneEdit::AddRoad(keys.over(entry, Road::default())?),
    "set_road" { road: String, detach: Option<bool>, shift: MoveKey, keys: RoadKeys } => {
        let mut road = keys.over(entry, by_name(&entry.world.roads, &road)?.clone())?;
        if let Some(shift) = shift.0 {
            road = moved_road(entry.world, &road, shift.into(), detach == Some(true));
        }
        if detach == Some(true) { SceneEdit::SetRoadAlone(road) } else { SceneEdit::SetRoad(road) }
    },
    "find_route" { from: [f32; 2], via: Option<Vec<[f32; 2]>>, to: [f32; 2], keys: RoadKeys } => {
        let mut road = keys.over(entry, Road::default())?;
        let settings = Arc::make_mut(&mut road.settings);
        let has_own = !(settings.points.is_empty() && settings.heights.is_empty() && settings.widths.is_empty());
        ensure!(!has_own, "a route takes from, via and to in place of points, heights and widths");
        settings.points.push(from.into());
        let id = RoadId(entry.world.next_unseeded_id);
        let legs = via.into_iter().flatten().chain([to]).map(|to| SceneEdit::RouteRoad { road: id, to: to.into() });
        ScriptStep::Edits([SceneEdit::AddRoad(road)].into_iter().chain(legs).map(Into::into).collect())
    },
    "delete_road" { road: String } => SceneEdit::DeleteRoad { road: by_name(&entry.world.roads, &road)?.id },

    "add_row" { model: String, layer: Option<String>, keys: RowKeys } => {
        let (guide, settings) = keys.over(entry, RowGuide::OwnPoints, &RowSettings::default())?;
        RowEdit::Add { model: by_name(&entry.world.scene.library, &model)?.id, layer: scene_layer(entry, layer)?, guide, settings }
    },
    "set_row" { row: String, model: Option<String>, layer: Option<String>, keys: RowKeys } => {
        let old = by_name(&entry.world.rows, &row)?;
        let (guide, settings) = keys.over(entry, old.guide, &old.settings)?;
        let model = model.map(|name| by_name(&entry.world.scene.library, &name).map(|model| model.id)).transpose()?;
        let layer = scene_layer(entry, layer)?.unwrap_or(old.layer);
        RowEdit::Set(Row { id: old.id, model: model.unwrap_or(old.model), layer, guide, settings })
    },
    "bake_row" { row: String } => RowEdit::Bake { row: by_name(&entry.world.rows, &row)?.id },
    "delete_row" { row: String } => RowEdit::Delete { row: by_name(&entry.world.rows, &row)?.id },
}

fn scene_layer(entry: &OpContext, name: Option<String>) -> anyhow::Result<Option<SceneLayerId>> {
    Ok(name.map(|name| by_name(&entry.world.scene.layers, &name).map(|layer| layer.id)).transpose()?)
}

group! {
    RoadKeys { starter: Option<StarterRoad>, texture: Nullable<String>, settings: FieldChanges<RoadSettings> }
}

impl RoadKeys {
    fn over(mut self, entry: &OpContext, old: Road) -> anyhow::Result<Road> {
        let texture = entry.changed_picture(self.texture, self.starter.map(StarterRoad::texture).or(old.texture))?;
        entry.name_layers_by_id(&mut self.settings.0)?;
        Ok(Road { id: old.id, settings: Arc::new(self.settings.to(&old.settings)?), texture })
    }
}

group! {
    RowKeys { along: Option<String>, shift: MoveKey, settings: FieldChanges<RowSettings> }
}

impl RowKeys {
    fn over(
        self,
        entry: &OpContext,
        guide: RowGuide,
        old: &RowSettings,
    ) -> anyhow::Result<(RowGuide, Arc<RowSettings>)> {
        let guide = match (self.along, self.settings.0.get("points")) {
            (Some(_), Some(_)) => bail!("give along or points, not both"),
            (Some(name), None) => guide_named(entry, &name)?,
            (None, Some(_)) => RowGuide::OwnPoints,
            (None, None) => guide,
        };
        let mut settings = self.settings.to(old)?;
        if guide == RowGuide::OwnPoints {
            ensure!(settings.points.len() >= 2, "a row needs at least two points, or a road or river to go along");
        } else {
            ensure!(self.shift.0.is_none(), "a row along a road or river moves with it; change its offset instead");
            settings.points.clear();
        }
        for point in &mut settings.points {
            *point += self.shift.0.map_or(Vec2::ZERO, Vec2::from);
        }
        Ok((guide, Arc::new(settings)))
    }
}

fn guide_named(entry: &OpContext, name: &str) -> anyhow::Result<RowGuide> {
    match (by_name(&entry.world.roads, name), by_name(&entry.world.rivers, name)) {
        (Ok(_), Ok(_)) => bail!("along: both a road and a river are named {name:?}; rename one"),
        (Ok(road), Err(_)) => Ok(RowGuide::Road(road.id)),
        (Err(_), Ok(river)) => Ok(RowGuide::River(river.id)),
        (Err(no_road), Err(_)) if entry.world.rivers.is_empty() => bail!("along: {no_road}"),
        (Err(no_road), Err(no_river)) => bail!("along: {no_road}. And {no_river}"),
    }
}
