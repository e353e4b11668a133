//! The ops for areas.

use std::sync::Arc;

use anyhow::ensure;
use glam::Vec2;

use super::OpContext;
use super::keys::{FieldChanges, Nullable, OpKey, group, ops};
use crate::edit::AreaEdit;
use crate::import;
use crate::world::{Area, AreaId, AreaSettings, Stamp, StampShape, by_name};

ops! { |entry|
    "add_area" { keys: AreaKeys } => AreaEdit::Add(keys.over(entry, Area::default())?),
    "set_area" { area: String, keys: AreaKeys } =>
        AreaEdit::Set(keys.over(entry, by_name(&entry.world.areas, &area)?.clone())?),
    "move_area" { area: String, to: usize } => AreaEdit::Move { area: area_id(entry, &area)?, to },
    "bake_area" { area: String } => AreaEdit::Bake { area: area_id(entry, &area)? },
    "delete_area" { area: String } => AreaEdit::Delete { area: area_id(entry, &area)? },
}

fn area_id(entry: &OpContext, name: &str) -> anyhow::Result<AreaId> {
    Ok(by_name(&entry.world.areas, name)?.id)
}

/// The key `move`, which cannot be the name of a field.
pub struct MoveKey(pub Option<[f32; 2]>);

impl OpKey for MoveKey {
    fn take(object: &mut super::keys::JsonObject, _: &str) -> anyhow::Result<Self> {
        OpKey::take(object, "move").map(Self)
    }

    fn describe(form: &mut super::schema::OpSchema, _: &str) {
        Option::<[f32; 2]>::describe(form, "move");
    }
}

group! {
    AreaKeys { shift: MoveKey, stamp_picture: Nullable<String>, settings: FieldChanges<AreaSettings> }
}

impl AreaKeys {
    fn over(mut self, entry: &OpContext, mut area: Area) -> anyhow::Result<Area> {
        entry.name_layers_by_id(&mut self.settings.0)?;
        // Another layer or biome starts afresh, since a density means something else for each.
        if ["layer", "biome"].iter().any(|key| !self.settings.0["grow"][key].is_null()) {
            Arc::make_mut(&mut area.settings).grow = None;
        }
        let mut settings = self.settings.to(&area.settings)?;
        ensure!(settings.points.len() >= 3, "an area needs at least three points");
        settings.translate(self.shift.0.map_or(Vec2::ZERO, Vec2::from));
        match self.stamp_picture.0 {
            Some(Some(file)) => {
                area.stamp_picture = Some(Arc::new(Stamp::pack(&import::read_brush_shape(&entry.path(&file))?)));
                settings.stamp.get_or_insert_default().shape = StampShape::Picture;
            }
            Some(None) => area.stamp_picture = None,
            None => {}
        }
        Ok(Area { settings: Arc::new(settings), ..area })
    }
}
