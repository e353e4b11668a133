//! The bars and panels around the viewport.

mod biomes;
mod camera;
mod layer_list;
mod layer_settings;
mod menu;
mod plant_tools;
mod rules;
mod status;
mod terrain;
mod vegetation;
mod windows;

use eframe::egui::{self, Panel, Ui};
pub use layer_settings::cutout_fields;
pub use status::Activity;

use super::Desk;
use super::messages::Messages;
use super::tools::Tab;
use super::ui::fields;
use super::ui::icons::Icon;
use super::ui::widgets::{self, Tile};
use super::viewport::Viewport;
use crate::edit::Brush;
use crate::world::limits;

impl Tile for Tab {
    fn describe(self) -> (Icon, &'static str, &'static str) {
        match self {
            Self::Terrain => (Icon::Mountain, "Terrain", "Shape the ground   1"),
            Self::Vegetation => (Icon::Sprout, "Vegetation", "Paint grass, flowers and trees   3"),
            Self::Camera => (Icon::Camera, "Camera", "Place the camera, and choose how the world is drawn   5"),
        }
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, viewport: &mut Viewport, activities: &[Activity], messages: &Messages) {
    let bar = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::vec2(8.0, 3.0));
    Panel::top("menu").frame(bar).show(ui, |ui| menu::show(ui, desk));
    Panel::bottom("status").frame(bar).show(ui, |ui| status::show(ui, desk, viewport, activities));

    let panel =
        Panel::right("control panel").default_size(desk.preferences.window.panel_width).size_range(320.0..=560.0);
    let panel = panel.frame(bar.inner_margin(egui::Margin { left: 10, right: 0, top: 6, bottom: 0 })).show(ui, |ui| {
        let gutter = egui::Frame::new().inner_margin(egui::Margin { right: 12, bottom: 4, ..Default::default() });
        let tabs = [Tab::Terrain, Tab::Vegetation, Tab::Camera];
        gutter.show(ui, |ui| widgets::tiles(ui, &mut desk.bench.tab, &tabs, tabs.len()));
        // While a long edit runs, the panel shows a world that is about to change.
        let is_waiting = desk.document.running().is_some_and(|(_, task)| task.elapsed() > status::NOTICEABLE)
            && !ui.input(|input| input.pointer.any_down());
        egui::ScrollArea::vertical().id_salt(desk.bench.tab as u8).auto_shrink(false).show(ui, |ui| {
            gutter.show(ui, |ui| {
                ui.add_enabled_ui(!is_waiting, |ui| match desk.bench.tab {
                    Tab::Terrain => terrain::show(ui, desk),
                    Tab::Vegetation => vegetation::show(ui, desk),
                    Tab::Camera => camera::show(ui, desk, viewport),
                });
            });
        });
    });
    desk.preferences.window.panel_width = panel.response.rect.width().round();
    windows::show(ui, desk, messages);
}

fn brush_fields(ui: &mut Ui, brush: &mut Brush) {
    fields::number(ui, "Radius", &mut brush.radius_m, limits::RADIUS).on_hover_text("[ and ] change it");
    fields::number(ui, "Hardness", &mut brush.hardness, limits::SHARE)
        .on_hover_text("The share of the radius at full effect");
}

/// Buttons of one width across the panel. Returns the label of the one that was clicked.
fn button_row<'a>(ui: &mut Ui, buttons: &[(&'a str, &str)]) -> Option<&'a str> {
    let contents = |ui: &mut Ui| {
        let size = [fields::share(ui, buttons.len()), widgets::ROW_HEIGHT];
        let clicked = buttons.iter().filter(|(label, tip)| {
            ui.add_sized(size, egui::Button::new(*label).truncate()).on_hover_text(*tip).clicked()
        });
        clicked.last().map(|button| button.0)
    };
    ui.horizontal(contents).inner
}
