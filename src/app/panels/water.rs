//! The settings of the lake or river that is being edited, and finding them from the terrain.

use std::sync::Arc;

use eframe::egui::Ui;

use super::buttons::{self, button};
use crate::app::EditorContext;
use crate::app::tools::usual_bed;
use crate::app::ui::{fields, widgets};
use crate::edit::{WaterEdit, usual_catchment_m2};
use crate::wording::grouped;
use crate::world::limits::{self, Limit};
use crate::world::{Lake, River, RiverMeasure, RiverSettings};

const M2_PER_HECTARE: f32 = 10_000.0;

pub fn lake(ui: &mut Ui, cx: &mut EditorContext) {
    let world = cx.world;
    let names = world.lakes.iter().map(|lake| (Some(lake.id), lake.name()));
    let choices: Vec<_> = [(None, "A new lake")].into_iter().chain(names).collect();
    fields::list(ui, "Editing", &mut cx.tools.water.lake, &choices);
    cx.tools.water.seek_pass(ui.ctx(), world);
    match cx.tools.water.lake(world) {
        Some(before) => widgets::keyed(ui, before.id, |ui| lake_fields(ui, cx, before)),
        None => widgets::note(
            ui,
            "Press in a hollow, and drag up or down to set the level. A lake fills that basin alone, and follows the ground as you sculpt it.",
        ),
    }
}

fn lake_fields(ui: &mut Ui, cx: &mut EditorContext, before: &Lake) {
    let mut lake = before.clone();
    fields::name(ui, "Name", &mut lake.settings.name);
    fields::number(ui, "Level", &mut lake.settings.level, limits::HEIGHT);
    fields::toggle(ui, "Held by Edge", &mut lake.settings.held_by_edge)
        .on_hover_text("For a lake that goes on beyond the map. Otherwise water runs off the terrain's edge");
    if lake != *before {
        cx.adjust(WaterEdit::SetLake(lake.clone()));
    }
    let pass = cx.tools.water.pass(cx.world);
    let [fill, delete] = buttons::row(
        ui,
        [
            button("Fill to Brim", "Raise it to where it spills").enabled_if(pass.is_some()),
            button("Delete Lake", "It leaves no trace"),
        ],
    );
    if let Some(pass) = pass.filter(|_| fill) {
        lake.settings.level = pass.y;
        cx.edit(WaterEdit::SetLake(lake));
    } else if delete {
        cx.edit(WaterEdit::DeleteLake { lake: before.id });
    }
    let Some(basin) = cx.world.waters.basin(before.id) else { return };
    let covers = format!("It covers {} m²", grouped(basin.area_m2(&cx.world.terrain) as u64));
    match pass {
        _ if basin.is_dry() && basin.spill.is_some() => {
            widgets::warning(ui, "Water runs away from here. Move the lake to a hollow, or dig one.");
        }
        _ if basin.is_dry() => widgets::warning(ui, "It is dry: its level is under the ground, or under the sea."),
        Some(pass) if basin.level >= pass.y => widgets::note(ui, &format!("{covers}, and is full at {:.2} m.", pass.y)),
        Some(pass) => widgets::note(ui, &format!("{covers}, and would spill at {:.2} m.", pass.y)),
        None => widgets::note(ui, &format!("{covers}.")),
    }
}

pub fn river(ui: &mut Ui, cx: &mut EditorContext) {
    let world = cx.world;
    let names = world.rivers.iter().map(|river| (Some(river.id), river.name()));
    let choices: Vec<_> = [(None, "A new river")].into_iter().chain(names).collect();
    let mut chosen = cx.tools.water.river;
    fields::list(ui, "Editing", &mut chosen, &choices);
    cx.tools.water.choose_river(chosen);
    match cx.tools.water.river(world) {
        Some(before) => widgets::keyed(ui, before.id, |ui| river_fields(ui, cx, before)),
        None => widgets::note(
            ui,
            "Click from the source down to the mouth. A river cuts its bed and keeps plants off, and both come back if it moves.",
        ),
    }
}

fn river_fields(ui: &mut Ui, cx: &mut EditorContext, before: &River) {
    let mut settings = RiverSettings::clone(&before.settings);
    let count = settings.points.len();
    let point = cx.tools.water.point.filter(|&point| point < count);
    fields::name(ui, "Name", &mut settings.name);
    whole_measure(ui, "Width", &mut settings.width, limits::RIVER_WIDTH);
    whole_measure(ui, "Depth", &mut settings.depth, limits::RIVER_DEPTH);
    ui.add_enabled_ui(point.is_some(), |ui| {
        widgets::keyed(ui, point, |ui| {
            let point = point.unwrap_or_default();
            point_measure(ui, "Width at Point", &mut settings.width, [point, count], limits::RIVER_WIDTH);
            point_measure(ui, "Depth at Point", &mut settings.depth, [point, count], limits::RIVER_DEPTH);
        });
    });
    fields::number(ui, "Curvature", &mut settings.curvature, limits::SHARE)
        .on_hover_text("0 runs straight from point to point");
    fields::number(ui, "Irregularity", &mut settings.irregularity, limits::SHARE)
        .on_hover_text("How far the banks wander between points. 0 gives a canal");
    fields::number(ui, "Bank", &mut settings.bank, limits::RIVER_BANK)
        .on_hover_text("Each bank climbs to the ground over at least this distance");
    fields::number(ui, "Clearance", &mut settings.clearance, limits::RIVER_BANK)
        .on_hover_text("Plants are kept this far from the water");
    let grounds = cx.world.ground.iter().map(|layer| (Some(layer.id), layer.name()));
    let choices: Vec<_> = [(None, "As it is")].into_iter().chain(grounds).collect();
    fields::list(ui, "Bed", &mut settings.ground, &choices);
    let changed = |settings: RiverSettings| WaterEdit::SetRiver(River { id: before.id, settings: Arc::new(settings) });
    if settings != *before.settings {
        cx.adjust(changed(settings.clone()));
    }
    let [reverse, delete] = buttons::row(
        ui,
        [
            button("Reverse", "Make it flow the other way"),
            button("Delete River", "The ground and the plants come back"),
        ],
    );
    if reverse {
        settings.reverse();
        cx.tools.water.point = point.map(|point| count - 1 - point);
        cx.edit(changed(settings));
    } else if delete {
        cx.edit(WaterEdit::DeleteRiver { river: before.id });
    }
    let climb_m = match before.settings.points[..] {
        [source, .., mouth] => cx.world.sculpted.height_at(mouth) - cx.world.sculpted.height_at(source),
        _ => 0.0,
    };
    if climb_m > 2.0 * before.settings.depth.at_point(0) {
        widgets::warning(
            ui,
            "Its mouth is on higher ground than its source, so it cuts a gorge. Reverse turns it round.",
        );
    }
}

/// Shows the greatest value, and scales all of them with it.
fn whole_measure(ui: &mut Ui, name: &str, measure: &mut RiverMeasure, limit: Limit) {
    let greatest = measure.values().iter().copied().fold(limit.min, f32::max);
    let mut wanted = greatest;
    fields::number(ui, name, &mut wanted, limit)
        .on_hover_text("At its greatest. The other points keep their proportions");
    if wanted != greatest {
        *measure = measure.map(|value| limit.clamp(value / greatest * wanted));
    }
}

fn point_measure(ui: &mut Ui, name: &str, measure: &mut RiverMeasure, [point, count]: [usize; 2], limit: Limit) {
    let mut value = measure.at_point(point);
    fields::number(ui, name, &mut value, limit).on_hover_text("At the point that was last clicked");
    if value != measure.at_point(point) {
        measure.set_at_point(point, count, value);
    }
}

pub fn trace(ui: &mut Ui, cx: &mut EditorContext) {
    const HECTARES: Limit = Limit { name: "catchment", min: 0.001, max: 1e6, unit: " ha" };
    widgets::note(
        ui,
        "Click where a river rises. It follows the land down, and fills the hollows on its way. Or find a whole network at once.",
    );
    let catchment_m2 = cx.tools.water.catchment_m2.unwrap_or_else(|| usual_catchment_m2(cx.world));
    let mut hectares = catchment_m2 / M2_PER_HECTARE;
    let field = fields::number(ui, "Catchment", &mut hectares, HECTARES);
    if field.on_hover_text("A river is found where this much land drains through one place. Less gives more").changed()
    {
        cx.tools.water.catchment_m2 = Some(hectares * M2_PER_HECTARE);
    }
    if button("Find Rivers and Lakes", "They are ordinary rivers and lakes, and one Undo removes them all").clicked(ui)
    {
        cx.edit(WaterEdit::FindRiversAndLakes { catchment_m2, ground: usual_bed(cx.world) });
    }
}

/// How all lakes and rivers look.
pub fn look(ui: &mut Ui, cx: &mut EditorContext) {
    let mut look = cx.world.environment.fresh_water;
    fields::colour(ui, "Water Colour", &mut look.colour);
    fields::number(ui, "Clarity", &mut look.clarity, limits::CLARITY)
        .on_hover_text("The depth at which the bottom fades from view");
    fields::number(ui, "Ripples", &mut look.ripples, limits::SHARE);
    if look != cx.world.environment.fresh_water {
        cx.adjust(WaterEdit::SetFreshWater(look));
    }
}
