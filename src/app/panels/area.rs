//! The settings of the area that is being edited.

use std::sync::Arc;

use eframe::egui::Ui;

use super::buttons::{self, button};
use super::crop;
use crate::app::document::PictureSlot;
use crate::app::picker::FileUse;
use crate::app::ui::{fields, widgets};
use crate::app::{EditorContext, files};
use crate::edit::AreaEdit;
use crate::world::limits::{self, Limit};
use crate::world::{Area, AreaSettings, ClearedLayers, Flatten, Stamp, StampShape, World};

const SEEDS: Limit = Limit { name: "seed", min: 0.0, max: 9999.0, unit: "" };
/// A new stamp is this share of the area's width high.
const STAMP_HEIGHT_WIDTHS: f32 = 0.25;
const STAMPS: [(Option<StampShape>, &str); 5] = [
    (None, "None"),
    (Some(StampShape::Mountain), "Mountain"),
    (Some(StampShape::Crater), "Crater"),
    (Some(StampShape::Mesa), "Mesa"),
    (Some(StampShape::Picture), "Picture…"),
];

pub fn show(ui: &mut Ui, cx: &mut EditorContext) {
    let world = cx.world;
    let names = world.areas.iter().rev().map(|area| (Some(area.id), area.name()));
    let choices: Vec<_> = [(None, "A new area")].into_iter().chain(names).collect();
    fields::list(ui, "Editing", &mut cx.tools.scene.area, &choices);
    let Some(before) = cx.tools.scene.area(world) else {
        return widgets::note(
            ui,
            "Click round an outline. An area can flatten, raise, stamp, paint, clear and plant the ground, and leaves no trace when it moves.",
        );
    };
    widgets::keyed(ui, before.id, |ui| area_fields(ui, cx, before));
}

fn area_fields(ui: &mut Ui, cx: &mut EditorContext, before: &Area) {
    let world = cx.world;
    let mut settings = AreaSettings::clone(&before.settings);
    fields::name(ui, "Name", &mut settings.name);
    fields::toggle(ui, "Visible", &mut settings.visible).on_hover_text("A hidden area does nothing");
    fields::number(ui, "Curvature", &mut settings.curvature, limits::SHARE).on_hover_text("0 gives straight sides");
    fields::number(ui, "Fade", &mut settings.fade, limits::AREA_FADE)
        .on_hover_text("Its effects die away over this distance outside it");
    flatten(ui, world, before, &mut settings.flatten);
    fields::number(ui, "Raise", &mut settings.raise, limits::AREA_RISE);
    stamp(ui, cx, before, &mut settings.stamp);
    let grounds = world.ground.iter().map(|layer| (Some(layer.id), layer.name()));
    let choices: Vec<_> = [(None, "As it is")].into_iter().chain(grounds).collect();
    fields::list(ui, "Ground Layer", &mut settings.ground, &choices);
    crop::show(ui, world, &mut settings);
    clear(ui, world, &mut settings.clear);
    if settings != *before.settings {
        cx.adjust(AreaEdit::Set(Area { settings: Arc::new(settings), ..before.clone() }));
    }
    actions(ui, cx, before);
}

fn flatten(ui: &mut Ui, world: &World, area: &Area, flatten: &mut Flatten) {
    let level = world.grading.of_area(area.id).and_then(|(footprint, _)| footprint.level);
    let mut height = match *flatten {
        Flatten::ToHeight(height) => height,
        _ => {
            level.unwrap_or_else(|| world.terrain.height_at(area.settings.points.first().copied().unwrap_or_default()))
        }
    };
    let choices = [(Flatten::No, "No"), (Flatten::ToMean, "Mean"), (Flatten::ToHeight(height), "Height")];
    fields::choice(ui, "Flatten", flatten, &choices);
    ui.add_enabled_ui(*flatten != Flatten::No, |ui| {
        if fields::number(ui, "Level", &mut height, limits::HEIGHT).changed() {
            *flatten = Flatten::ToHeight(height);
        }
    });
}

fn stamp(ui: &mut Ui, cx: &mut EditorContext, area: &Area, stamp: &mut Option<Stamp>) {
    let mut values = stamp.unwrap_or_else(|| suggested_stamp(area));
    let before = stamp.map(|stamp| stamp.shape);
    let mut shape = before;
    fields::list(ui, "Stamp", &mut shape, &STAMPS);
    if shape != before && shape == Some(StampShape::Picture) {
        files::pick(cx, FileUse::Picture(PictureSlot::Stamp { area: area.id, stamp: values }));
        shape = before;
    }
    ui.add_enabled_ui(shape.is_some(), |ui| fields::number(ui, "Stamp Height", &mut values.height, limits::AREA_RISE));
    let is_generated = shape.is_some_and(|shape| shape != StampShape::Picture);
    ui.add_enabled_ui(is_generated, |ui| fields::number(ui, "Stamp Seed", &mut values.seed, SEEDS));
    *stamp = shape.map(|shape| Stamp { shape, ..values });
}

fn suggested_stamp(area: &Area) -> Stamp {
    let outline = area.settings.outline();
    let height = (outline.max - outline.min).min_element() * STAMP_HEIGHT_WIDTHS;
    Stamp { height: limits::AREA_RISE.clamp(height.ceil()), ..Stamp::default() }
}

fn clear(ui: &mut Ui, world: &World, cleared: &mut ClearedLayers) {
    let mut all = *cleared == ClearedLayers::All;
    if fields::toggle(ui, "Clear All Plants", &mut all).changed() {
        *cleared = if all { ClearedLayers::All } else { ClearedLayers::NONE };
    }
    for layer in &world.layers {
        let mut is_cleared = cleared.includes(layer.id);
        if fields::toggle(ui, &format!("Clear {}", layer.name()), &mut is_cleared).changed() {
            let ids = world.layers.iter().map(|layer| layer.id);
            let chosen = ids.filter(|&id| if id == layer.id { is_cleared } else { cleared.includes(id) });
            *cleared = ClearedLayers::Only(chosen.collect());
        }
    }
}

fn actions(ui: &mut Ui, cx: &mut EditorContext, area: &Area) {
    let areas = &cx.world.areas;
    let index = areas.iter().position(|other| other.id == area.id).unwrap_or_default();
    let [up, down] = buttons::row(
        ui,
        [
            button("Move Up", "Lay it over the next area").enabled_if(index + 1 < areas.len()),
            button("Move Down", "Lay it under the area before").enabled_if(index > 0),
        ],
    );
    let [bake, delete] = buttons::row(
        ui,
        [
            button("Bake Area", "Make it ordinary ground and paint. It stays only if it clears or grows a live layer")
                .enabled_if(area.settings.is_active()),
            button("Delete Area", "The ground and the plants come back"),
        ],
    );
    if up || down {
        cx.edit(AreaEdit::Move { area: area.id, to: if up { index + 1 } else { index - 1 } });
    } else if bake {
        cx.edit(AreaEdit::Bake { area: area.id });
    } else if delete {
        cx.edit(AreaEdit::Delete { area: area.id });
    }
}
