//! The list of vegetation layers.

use eframe::egui::{self, Ui};

use super::lists::{self, Height};
use crate::app::ui::icons::Icon;
use crate::app::ui::{fields, widgets};
use crate::app::{Command, EditorContext};
use crate::edit::Edit;
use crate::world::{Layer, LayerSettings};

pub fn show(ui: &mut Ui, cx: &mut EditorContext) {
    const WHEN_EMPTY: &str =
        "A layer is one kind of plant: billboards from a texture, or a mesh. Click New, or drop a file on the window.";
    let layers = &cx.world.layers;
    let selected = layers.iter().position(|layer| Some(layer.id) == cx.tools.layer);
    toolbar(ui, cx);
    lists::list(ui, Height::FitRows, layers.len(), selected, WHEN_EMPTY, |ui, index| row(ui, cx, &layers[index]));
}

fn toolbar(ui: &mut Ui, cx: &mut EditorContext) {
    ui.horizontal(|ui| {
        if widgets::primary_button(ui, true, "New")
            .on_hover_text(widgets::tip(ui, "Add a layer of billboards or meshes", Command::NewLayer))
            .clicked()
        {
            cx.run(Command::NewLayer);
        }
        let Some(layer) = cx.tools.layer(cx.world) else { return };
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if widgets::delete_button(ui, layer.id, "Delete Layer") {
                cx.edit(Edit::DeleteLayer { layer: layer.id });
            }
            if widgets::icon_button(ui, Icon::Duplicate, "Duplicate Layer").clicked() {
                cx.edit(Edit::DuplicateLayer { layer: layer.id, name: None });
            }
            if widgets::icon_button(ui, Icon::Pencil, "Rename Layer").clicked() {
                cx.tools.renaming = Some(layer.id);
            }
        });
    });
}

fn row(ui: &mut Ui, cx: &mut EditorContext, layer: &Layer) {
    let name = layer.name();
    let is_visible = layer.settings.visible;
    let picture = cx
        .thumbnails
        .get(ui.ctx(), &layer.art, layer.settings.cutout())
        .map(|texture| (texture, layer.atlas_cell_count()));
    let mut item = lists::item(ui, name, cx.tools.layer == Some(layer.id), picture);
    if item.response.clicked() {
        cx.tools.layer = Some(layer.id);
        cx.tools.plants.biome = None;
        cx.tools.renaming = item.response.double_clicked().then_some(layer.id);
    }
    item.colour = item.colour.gamma_multiply(if is_visible { 1.0 } else { 0.5 });
    let set = |settings: LayerSettings| Edit::SetLayer { layer: layer.id, settings: Box::new(settings) };
    let (icon, verb) = if is_visible { (Icon::Eye, "Hide") } else { (Icon::EyeShut, "Show") };
    if widgets::icon_button(&mut item.split_off(ui, 32.0), icon, &format!("{verb} {name}")).clicked() {
        cx.edit(set(LayerSettings { visible: !is_visible, ..LayerSettings::clone(&layer.settings) }));
    }

    if cx.tools.renaming == Some(layer.id) {
        let width = item.room.width();
        let (field, renamed) = fields::committed_text(&mut item.split_off(ui, width), width - 4.0, "Layer Name", name);
        if let Some(name) = renamed {
            cx.edit(set(LayerSettings { name, ..LayerSettings::clone(&layer.settings) }));
        }
        if field.lost_focus() {
            cx.tools.renaming = None;
        } else if !fields::has_keyboard(&field) {
            fields::focus_and_select(ui, &field, name, 0);
        }
        return;
    }
    item.label(ui, name, &cx.plant_counts.of(layer).to_string());
}
