//! The list of vegetation layers.

use eframe::egui::{self, Rect, TextStyle, Ui, UiBuilder, vec2};

use crate::app::ui::icons::Icon;
use crate::app::ui::{fields, widgets};
use crate::app::{Command, Desk};
use crate::edit::Edit;
use crate::world::{Layer, LayerSettings};

const ROW_HEIGHT: f32 = 34.0;
const ROWS_SHOWN: f32 = 4.5;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let layers = &desk.world.layers;
    egui::Frame::new().fill(ui.visuals().extreme_bg_color).corner_radius(6).inner_margin(3).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ui.spacing_mut().item_spacing.y = 0.0;
        if layers.is_empty() {
            egui::Frame::new().inner_margin(10).show(ui, |ui| {
                widgets::note(ui, "A layer is one kind of plant: billboards from a texture, or a mesh. Click New, or drop a file on the window.");
            });
        }
        let height = ROW_HEIGHT * ROWS_SHOWN.min(layers.len() as f32);
        egui::ScrollArea::vertical().max_height(height).min_scrolled_height(height).show_rows(ui, ROW_HEIGHT, layers.len(), |ui, rows| {
            layers[rows].iter().for_each(|layer| drop(ui.push_id(layer.id.0, |ui| row(ui, desk, layer))));
        });
    });
    ui.horizontal(|ui| {
        if widgets::primary_button(ui, true, "New")
            .on_hover_text("Add a layer of billboards or meshes   Ctrl+L")
            .clicked()
        {
            desk.command(Command::NewLayer);
        }
        let Some(layer) = desk.bench.layer(desk.world) else { return };
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            if widgets::icon_button(ui, Icon::Bin, "Delete Layer").clicked() {
                desk.edit(Edit::DeleteLayer { layer: layer.name().to_owned() });
            }
            if widgets::icon_button(ui, Icon::Duplicate, "Duplicate Layer").clicked() {
                desk.edit(Edit::DuplicateLayer { layer: layer.name().to_owned(), name: None });
            }
            if widgets::icon_button(ui, Icon::Pencil, "Rename Layer").clicked() {
                desk.bench.renaming = Some(layer.id);
            }
        });
    });
}

fn row(ui: &mut Ui, desk: &mut Desk, layer: &Layer) {
    let (name, is_visible) = (layer.name(), layer.settings.visible);
    let (response, colour) =
        widgets::plate(ui, vec2(ui.available_width(), ROW_HEIGHT), name, Some(desk.bench.layer == Some(layer.id)));
    if response.clicked() {
        (desk.bench.layer, desk.bench.plants.biome) = (Some(layer.id), None);
        desk.bench.renaming = response.double_clicked().then_some(layer.id);
    }
    let (rect, colour) = (response.rect, colour.gamma_multiply(if is_visible { 1.0 } else { 0.5 }));
    let thumbnail = Rect::from_min_size(rect.min, vec2(ROW_HEIGHT, ROW_HEIGHT)).shrink(3.0);
    ui.painter().rect_filled(thumbnail, 3.0, egui::Color32::from_rgb(150, 162, 172));
    if let Some(texture) = desk.thumbnails.get(ui.ctx(), &layer.art, layer.settings.cutout()) {
        widgets::picture(ui, thumbnail, &texture, 0, layer.cell_count());
    }

    let (text, eye) = rect.with_min_x(thumbnail.right() + 8.0).split_left_right_at_x(rect.right() - 34.0);
    let inside = |ui: &mut Ui, rect: Rect| {
        ui.new_child(UiBuilder::new().max_rect(rect).layout(egui::Layout::left_to_right(egui::Align::Center)))
    };
    let set = |settings: LayerSettings| Edit::SetLayer { layer: name.to_owned(), settings: Box::new(settings) };
    let (icon, verb) = if is_visible { (Icon::Eye, "Hide") } else { (Icon::EyeShut, "Show") };
    if widgets::icon_button(&mut inside(ui, eye), icon, &format!("{verb} {name}")).clicked() {
        desk.edit(set(LayerSettings { visible: !is_visible, ..LayerSettings::clone(&layer.settings) }));
    }

    if desk.bench.renaming == Some(layer.id) {
        let (field, renamed) = fields::committed_text(&mut inside(ui, text), text.width() - 4.0, "Layer Name", name);
        renamed
            .into_iter()
            .for_each(|name| desk.edit(set(LayerSettings { name, ..LayerSettings::clone(&layer.settings) })));
        if field.lost_focus() {
            desk.bench.renaming = None;
        } else if !field.has_focus() {
            fields::focus_and_select(ui, &field, name);
        }
        return;
    }
    let (small, weak) = (TextStyle::Small.resolve(ui.style()), colour.gamma_multiply(0.7));
    let count = ui.painter().text(
        text.right_center() - vec2(4.0, 0.0),
        egui::Align2::RIGHT_CENTER,
        widgets::grouped(layer.plants.count()),
        small,
        weak,
    );
    let galley = egui::WidgetText::from(name).into_galley(
        ui,
        Some(egui::TextWrapMode::Truncate),
        count.left() - text.left() - 8.0,
        TextStyle::Body,
    );
    ui.painter().galley(text.left_center() - vec2(0.0, galley.size().y / 2.0), galley, colour);
}
