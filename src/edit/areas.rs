//! Adding, changing, ordering and baking areas.

use std::sync::Arc;

use glam::UVec2;

use crate::edit::{EditError, EditReport, bands, ground, move_by_id, remove_by_id};
use crate::progress::Progress;
use crate::world::limits::Invalid;
use crate::world::{Area, AreaId, AreaSettings, Crop, Flatten, Footprint, ItemId, World, by_id, by_id_mut, index_of};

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
    /// Makes its effects ordinary heights and paint, removes the stored plants that it hides, and deletes it. If
    /// it clears or grows a live layer, it stays to do that alone.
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
            Self::Add(ref area) => {
                check_is_live(world, area.settings.grow)?;
                report.created.push(ItemId::Area(world.add_area(area.clone())));
            }
            Self::Set(ref area) => {
                let source = |crop: Crop| (crop.layer, crop.biome);
                if by_id(&world.areas, area.id)?.settings.grow.map(source) != area.settings.grow.map(source) {
                    check_is_live(world, area.settings.grow)?;
                }
                by_id_mut(&mut world.areas, area.id)?.clone_from(area);
            }
            Self::Move { area, to } => move_by_id(&mut world.areas, area, to)?,
            Self::Bake { area } => {
                bake(world, area, progress)?;
                match live_remainder(world, by_id(&world.areas, area)?) {
                    Some(remainder) => Self::Set(remainder),
                    None => Self::Delete { area },
                }
                .apply(world, report, progress)?;
            }
            Self::Delete { area } => {
                remove_by_id(&mut world.areas, area)?;
                report.deleted.push(ItemId::Area(area));
            }
        }
        Ok(())
    }
}

fn check_is_live(world: &World, crop: Option<Crop>) -> Result<(), Invalid> {
    let mut layers = crop.into_iter().flat_map(|crop| crop.members(world)).filter_map(|(id, _)| world.layer(id));
    layers.find(|layer| !layer.settings.live).map_or(Ok(()), |layer| {
        Err(Invalid(format!("an area grows only live layers; make {:?} live first", layer.name())))
    })
}

/// Takes from every area the crop that `is_gone`.
pub(super) fn stop_growing(world: &mut World, is_gone: impl Fn(Crop) -> bool) {
    for area in world.areas.iter_mut().filter(|area| area.settings.grow.is_some_and(&is_gone)) {
        Arc::make_mut(&mut area.settings).grow = None;
    }
}

/// The area without its effects on the ground, if a live layer needs the rest.
fn live_remainder(world: &World, area: &Area) -> Option<Area> {
    let clears_live = world.layers.iter().any(|layer| layer.settings.live && area.settings.clear.includes(layer.id));
    let settings = AreaSettings {
        flatten: Flatten::No,
        raise: 0.0,
        stamp: None,
        ground: None,
        ..AreaSettings::clone(&area.settings)
    };
    (clears_live || settings.grow.is_some()).then(|| Area {
        settings: Arc::new(settings),
        stamp_picture: None,
        ..area.clone()
    })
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
    let grown: Vec<_> = footprint.crop().into_iter().flat_map(|crop| crop.members(world)).map(|(id, _)| id).collect();
    for layer in world.layers.iter_mut().filter(|layer| footprint.clears_any() && !grown.contains(&layer.id)) {
        let id = layer.id;
        let cells = layer.plants.cells_around(min, max);
        bands::over_plants(&mut layer.plants, cells, progress, |plants, band| {
            plants.revise(band, |position, attributes| (!footprint.clears(id, position.xz())).then_some(attributes));
        })?;
    }
    Ok(())
}
