//! Adding, changing and baking rows.

use std::sync::Arc;

use crate::edit::scene::objects;
use crate::edit::{EditReport, remove_by_id};
use crate::world::limits::{Invalid, MAX_ROW_OBJECTS, require};
use crate::world::{ItemId, ModelId, Pose, Row, RowGuide, RowId, RowSettings, SceneLayerId, World, by_id, by_id_mut};

#[derive(Debug, Clone)]
pub enum RowEdit {
    /// With no layer, in the first that can be edited, or a new one.
    Add {
        model: ModelId,
        layer: Option<SceneLayerId>,
        guide: RowGuide,
        settings: Arc<RowSettings>,
    },
    /// Replaces the row that has its id.
    Set(Row),
    /// Makes its objects ordinary ones, and deletes it.
    Bake {
        row: RowId,
    },
    Delete {
        row: RowId,
    },
}

impl RowEdit {
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::Add { .. } | Self::Set(_) => "Row",
            Self::Bake { .. } => "Bake Row",
            Self::Delete { .. } => "Delete Row",
        }
    }

    pub(super) fn apply(&self, world: &mut World, report: &mut EditReport) -> Result<(), Invalid> {
        match *self {
            Self::Add { model, layer, guide, ref settings } => {
                let layer = objects::unlocked_layer(world, layer, report)?;
                let row = Row { id: RowId::default(), model, layer, guide, settings: Arc::clone(settings) };
                check_size(world, &row)?;
                report.created.push(ItemId::Row(world.add_row(row)));
            }
            Self::Set(ref row) => {
                check_unlocked(world, by_id(&world.rows, row.id)?)?;
                check_unlocked(world, row)?;
                check_size(world, row)?;
                by_id_mut(&mut world.rows, row.id)?.clone_from(row);
            }
            Self::Bake { row } => {
                let &Row { model, layer, .. } = by_id(&world.rows, row)?;
                let poses: Vec<Pose> = world.row_objects.of_row(row).iter().map(|object| object.pose).collect();
                objects::place(world, model, Some(layer), &poses, report)?;
                Self::Delete { row }.apply(world, report)?;
            }
            Self::Delete { row } => {
                let deleted = remove_by_id(&mut world.rows, row)?;
                check_unlocked(world, &deleted)?;
                report.deleted.push(ItemId::Row(row));
            }
        }
        Ok(())
    }
}

/// Deletes the rows whose road, river, model or scene layer an edit has deleted.
pub(super) fn delete_orphans(world: &mut World, report: &mut EditReport) -> Result<(), Invalid> {
    if report.deleted.is_empty() {
        return Ok(());
    }
    let orphans: Vec<RowId> = world.rows.iter().filter(|row| !row.has_its_parts(world)).map(|row| row.id).collect();
    orphans.into_iter().try_for_each(|row| RowEdit::Delete { row }.apply(world, report))
}

fn check_unlocked(world: &World, row: &Row) -> Result<(), Invalid> {
    world.scene.layer(row.layer).map_or(Ok(()), |layer| layer.check_unlocked())
}

fn check_size(world: &World, row: &Row) -> Result<(), Invalid> {
    row.settings.check()?;
    let count = world.most_objects_of(row);
    require(count < MAX_ROW_OBJECTS as f32, || {
        format!("a row has at most {MAX_ROW_OBJECTS} objects, and this would have {count:.0}; lengthen its step")
    })
}
