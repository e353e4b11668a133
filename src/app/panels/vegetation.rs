//! The Vegetation tab.

use eframe::egui::Ui;

use super::buttons::button;
use super::{biomes, layer_list, layer_settings, plant_tools, rules};
use crate::app::ui::widgets::section;
use crate::app::{Command, Desk};
use crate::edit::Edit;
use crate::world::LayerSettings;

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    layer_list::show(ui, desk);
    let Some(layer) = desk.bench.layer(desk.world) else { return };
    let mut settings = LayerSettings::clone(&layer.settings);
    layer_settings::size(ui, layer, &mut settings);
    section(ui, "Tool", true, |ui| plant_tools::show(ui, desk, layer));
    section(ui, "Appearance", false, |ui| layer_settings::appearance(ui, desk, layer, &mut settings));
    section(ui, "Variation", false, |ui| layer_settings::variation(ui, layer, &mut settings.variation));
    section(ui, "Rules", false, |ui| {
        rules::of_plants(ui, desk, layer, &mut settings.rules);
        if button("Fill by Rules", "Paint the whole terrain, wherever the rules allow").clicked(ui) {
            desk.command(Command::Fill);
        }
    });
    section(ui, "Biomes", false, |ui| biomes::show(ui, desk));
    if settings != *layer.settings {
        desk.adjust(Edit::SetLayer { layer: layer.name().to_owned(), settings: Box::new(settings) });
    }
}
