//! The settings of the row that is being edited.

use std::sync::Arc;

use eframe::egui::Ui;

use super::buttons::{self, button};
use crate::app::ui::{fields, widgets};
use crate::app::{Command, EditorContext};
use crate::edit::RowEdit;
use crate::wording::counted;
use crate::world::limits::{self, Limit};
use crate::world::{Row, RowGuide, RowSettings, World};

const SEEDS: Limit = Limit { name: "seed", min: 0.0, max: 9999.0, unit: "" };
const USUAL_LENGTH_M: f32 = 100.0;

pub fn show(ui: &mut Ui, cx: &mut EditorContext) {
    let world = cx.world;
    let names = world.rows.iter().map(|row| (Some(row.id), row.name()));
    let choices: Vec<_> = [(None, "A new row")].into_iter().chain(names).collect();
    fields::list(ui, "Editing", &mut cx.tools.scene.row, &choices);
    if let Some(row) = cx.tools.scene.row(world) {
        return widgets::keyed(ui, row.id, |ui| row_fields(ui, cx, row));
    }
    let models: Vec<_> = world.scene.library.iter().map(|model| (Some(model.id), model.name.as_str())).collect();
    fields::list(ui, "Mesh", &mut cx.tools.scene.model, &models);
    if button("Add Mesh…", "From a file, or from the starter library").clicked(ui) {
        cx.run(Command::NewModel);
    }
    widgets::note(
        ui,
        "Click a road or a river to line that side of it, or click along a line of the row's own. The row follows its line and the ground.",
    );
}

fn row_fields(ui: &mut Ui, cx: &mut EditorContext, before: &Row) {
    let world = cx.world;
    actions(ui, cx, before);
    let mut row = before.clone();
    let mut settings = RowSettings::clone(&before.settings);
    fields::name(ui, "Name", &mut settings.name);
    let models: Vec<_> = world.scene.library.iter().map(|model| (model.id, model.name.as_str())).collect();
    fields::list(ui, "Mesh", &mut row.model, &models);
    let layers: Vec<_> = world.scene.layers.iter().map(|layer| (layer.id, layer.settings.name.as_str())).collect();
    fields::list(ui, "Scene Layer", &mut row.layer, &layers);
    line(ui, world, &mut row.guide, &mut settings);
    spacing(ui, &mut settings);
    pose(ui, &mut settings);
    row.settings = Arc::new(settings);
    if row != *before {
        cx.adjust(RowEdit::Set(row));
    }
}

/// They come first, since the settings run past the foot of a small window.
fn actions(ui: &mut Ui, cx: &mut EditorContext, row: &Row) {
    let count = cx.world.row_objects.count_of(row.id);
    let baking = format!("Make its {} ordinary, to be moved singly", counted(count as u64, "object"));
    let [bake, delete] = buttons::row(
        ui,
        [button("Bake Row", &baking).enabled_if(count > 0), button("Delete Row", "Remove it and its objects")],
    );
    if bake {
        cx.edit(RowEdit::Bake { row: row.id });
    } else if delete {
        cx.edit(RowEdit::Delete { row: row.id });
    }
}

fn line(ui: &mut Ui, world: &World, guide: &mut RowGuide, settings: &mut RowSettings) {
    let followed = world.guide_spline(*guide);
    let roads = world.roads.iter().map(|road| (RowGuide::Road(road.id), road.name()));
    let rivers = world.rivers.iter().map(|river| (RowGuide::River(river.id), river.name()));
    let choices: Vec<_> = [(RowGuide::OwnPoints, "Its own line")].into_iter().chain(roads).chain(rivers).collect();
    fields::list(ui, "Along", guide, &choices);
    match followed {
        _ if *guide != RowGuide::OwnPoints => settings.points.clear(),
        // It takes a copy of the line that it leaves, and so stays where it is.
        Some(spline) => {
            settings.points = spline.points.to_vec();
            settings.curvature = spline.curvature;
            settings.closed = spline.is_loop;
        }
        None => {}
    }
    ui.add_enabled_ui(*guide == RowGuide::OwnPoints, |ui| {
        fields::number(ui, "Curvature", &mut settings.curvature, limits::SHARE).on_hover_text("0 gives straight sides");
        fields::toggle(ui, "Closed Loop", &mut settings.closed);
    });
    fields::number(ui, "Offset", &mut settings.offset, limits::ROW_OFFSET)
        .on_hover_text("To the right of the line's middle, or if negative, to the left");
    ui.add_enabled_ui(settings.offset != 0.0, |ui| fields::toggle(ui, "Both Sides", &mut settings.both_sides));
    fields::number(ui, "Start At", &mut settings.from, limits::ROW_DISTANCE).on_hover_text("Along the line");
    fields::optional(ui, "End At", &mut settings.to, settings.from + USUAL_LENGTH_M, |ui, metres| {
        fields::number_box(ui, ui.available_width(), "End Distance", metres, limits::ROW_DISTANCE);
    });
}

fn spacing(ui: &mut Ui, settings: &mut RowSettings) {
    fields::choice(ui, "Spacing", &mut settings.fence, &[(false, "By Step"), (true, "End to End")]);
    ui.add_enabled_ui(!settings.fence, |ui| fields::number(ui, "Step", &mut settings.step, limits::OBJECT_STEP));
    fields::optional(ui, "Gap at Roads", &mut settings.gap, RowSettings::USUAL_GAP_M, |ui, metres| {
        fields::number_box(ui, ui.available_width(), "Gap Margin", metres, limits::ROAD_MARGIN)
            .on_hover_text("It stops this far from the edge of any other road");
    });
}

fn pose(ui: &mut Ui, settings: &mut RowSettings) {
    let mut follows_slope = settings.follows_slope();
    if fields::toggle(ui, "Follow Slope", &mut follows_slope).changed() {
        settings.follow_slope = Some(follows_slope);
    }
    fields::number(ui, "Turn", &mut settings.rotation, limits::ANGLE)
        .on_hover_text("A fence takes the nearest half turn");
    fields::number(ui, "Scale", &mut settings.scale, limits::ROW_SCALE);
    fields::number(ui, "Lift", &mut settings.lift, limits::SINK);
    fields::row(ui, "Jitter", |ui| {
        let width = fields::share(ui, 3);
        let jitter = &mut settings.jitter;
        fields::number_box(ui, width, "Position Jitter", &mut jitter.position, limits::ROW_JITTER)
            .on_hover_text("Position");
        ui.add_enabled_ui(!settings.fence, |ui| {
            fields::number_box(ui, width, "Turn Jitter", &mut jitter.rotation, limits::ROW_TURN).on_hover_text("Turn")
        });
        fields::number_box(ui, width, "Size Jitter", &mut jitter.scale, limits::ROW_SIZE_JITTER).on_hover_text("Size");
    });
    ui.add_enabled_ui(settings.jitter != Default::default(), |ui| {
        fields::number(ui, "Seed", &mut settings.seed, SEEDS)
    });
}
