//! Adding, changing, ordering and baking areas.

use glam::UVec2;

use crate::edit::{EditError, EditReport, bands, ground, move_by_id, remove_by_id};
use crate::progress::Progress;
use crate::world::limits::Invalid;
use crate::world::{Area, AreaId, Footprint, ItemId, World, by_id, by_id_mut, index_of};

#[derive(Debug, Clone)]
pub enum AreaEdit {
    /// Under a fresh id, over all others.
    Add(Area),
    /// Replaces the area that has its id.
    Set(Area),
    /// To this place in the order, from 0 at the bottom.
    Move {
        area: AreaId,
        to: usize,
    },
    /// Makes its effects ordinary heights and paint, removes the plants that it hides, and deletes it.
    Bake {
        area: AreaId,
    },
    Delete {
        area: AreaId,
    },
}

impl AreaEdit {
    pub(super) fn label(&self) -> &'static str {
        match self {
            Self::Add(_) | Self::Set(_) => "Area",
            Self::Move { .. } => "Reorder Areas",
            Self::Bake { .. } => "Bake Area",
            Self::Delete { .. } => "Delete Area",
        }
    }

    pub(super) fn apply(
        &self,
        world: &mut World,
        report: &mut EditReport,
        progress: &Progress,
    ) -> Result<(), EditError> {
        match *self {
            Self::Add(ref area) => report.created.push(ItemId::Area(world.add_area(area.clone()))),
            Self::Set(ref area) => by_id_mut(&mut world.areas, area.id)?.clone_from(area),
            Self::Move { area, to } => move_by_id(&mut world.areas, area, to)?,
            Self::Bake { area } => {
                bake(world, area, progress)?;
                Self::Delete { area }.apply(world, report, progress)?;
            }
            Self::Delete { area } => {
                remove_by_id(&mut world.areas, area)?;
                report.deleted.push(ItemId::Area(area));
            }
        }
        Ok(())
    }
}

fn bake(world: &mut World, id: AreaId, progress: &Progress) -> Result<(), EditError> {
    let name = by_id(&world.areas, id)?.name().to_owned();
    let grading = world.grading.clone();
    let (footprint, earlier) = grading
        .of_area(id)
        .ok_or_else(|| Invalid(format!("the area {name:?} is hidden or has no inside, so there is nothing to bake")))?;
    // Baked, it would come to lie under them.
    let is_affected = |other: &Footprint| {
        let both_shape = other.changes_heights() && footprint.changes_heights();
        let both_paint = other.ground().is_some() && footprint.ground().is_some();
        other.overlaps(footprint.samples) && (both_shape || both_paint)
    };
    if let Some(under) = earlier.iter().find(|other| is_affected(other)).and_then(|other| other.area()) {
        return Err(Invalid(format!("the area {name:?} lies over {:?}; bake that one first", under.name())).into());
    }

    let spacing_m = world.sculpted.spacing_m();
    let grade_row = |first: UVec2, row: &mut [f32]| {
        for (height, x) in row.iter_mut().zip(first.x..) {
            *height = footprint.graded(first.with_x(x).as_vec2() * spacing_m, *height);
        }
    };
    bands::over_samples(footprint.samples, progress, |band| world.sculpted.rewrite(band, grade_row))?;
    if let Some(layer) = footprint.ground() {
        let index = index_of(&world.ground, layer)?;
        let weight = |sample: UVec2| footprint.weight(sample.as_vec2() * spacing_m);
        bands::over_samples(footprint.samples, progress, |band| {
            ground::lay_paint(&mut world.ground, index, band, &weight)
        })?;
    }
    let min = footprint.samples.min.as_vec2() * spacing_m;
    let max = footprint.samples.max.as_vec2() * spacing_m;
    for layer in world.layers.iter_mut().filter(|_| footprint.clears_any()) {
        let id = layer.id;
        let cells = layer.plants.cells_around(min, max);
        bands::over_plants(&mut layer.plants, cells, progress, |plants, band| {
            plants.revise(band, |position, attributes| (!footprint.clears(id, position.xz())).then_some(attributes));
        })?;
    }
    Ok(())
}
