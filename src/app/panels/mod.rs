//! The bars and panels around the viewport.

mod biomes;
mod camera;
mod ground;
mod layer_list;
mod layer_settings;
mod lists;
mod menu;
mod outliner;
mod plant_tools;
mod rules;
mod scene;
mod selection;
mod sky;
mod status;
mod terrain;
mod vegetation;
mod windows;

use eframe::egui::{self, Panel, Ui};
pub use layer_settings::cutout_fields;
pub use status::Activity;

use super::messages::Messages;
use super::tools::Tab;
use super::ui::fields;
use super::ui::icons::Icon;
use super::ui::widgets::{self, Tile};
use super::viewport::Viewport;
use super::{Command, Desk, files};
use crate::edit::Shape;
use crate::world::limits;

impl Tile for Tab {
    fn describe(self) -> (Icon, &'static str, &'static str) {
        match self {
            Self::Terrain => (Icon::Mountain, "Terrain", "Shape the ground   1"),
            Self::Vegetation => (Icon::Sprout, "Vegetation", "Paint grass, flowers and trees   3"),
            Self::Ground => (Icon::Layers, "Ground", "Paint the terrain's textures   2"),
            Self::Scene => (Icon::House, "Scene", "Place objects, markers and roads   4"),
            Self::Sky => (Icon::Sun, "Sky", "Sun, sky, water and the lightmap   5"),
            Self::Camera => (Icon::Camera, "Camera", "Place the camera, and choose how the world is drawn   6"),
        }
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk, viewport: &mut Viewport, activities: &[Activity], messages: &Messages) {
    let bar = egui::Frame::side_top_panel(ui.style()).inner_margin(egui::vec2(8.0, 3.0));
    Panel::top("menu").frame(bar).show(ui, |ui| menu::show(ui, desk));
    Panel::bottom("status").frame(bar).show(ui, |ui| status::show(ui, desk, viewport, activities));

    let panel =
        Panel::right("control panel").default_size(desk.preferences.window.panel_width).size_range(384.0..=560.0);
    let panel = panel.frame(bar.inner_margin(egui::Margin { left: 10, right: 0, top: 6, bottom: 0 })).show(ui, |ui| {
        let gutter = egui::Frame::new().inner_margin(egui::Margin { right: 12, bottom: 4, ..Default::default() });
        let (tabs, mut tab) =
            ([Tab::Terrain, Tab::Ground, Tab::Vegetation, Tab::Scene, Tab::Sky, Tab::Camera], desk.bench.tab);
        gutter.show(ui, |ui| widgets::tiles(ui, &mut tab, &tabs, tabs.len()));
        desk.bench.go_to(tab);
        // While a long edit runs, the panel shows a world that is about to change.
        let is_waiting = desk.document.running().is_some_and(|(_, task)| task.elapsed() > status::NOTICEABLE)
            && !ui.input(|input| input.pointer.any_down());
        egui::ScrollArea::vertical().id_salt(desk.bench.tab as u8).auto_shrink(false).show(ui, |ui| {
            gutter.show(ui, |ui| {
                ui.add_enabled_ui(!is_waiting, |ui| match desk.bench.tab {
                    Tab::Terrain => terrain::show(ui, desk),
                    Tab::Vegetation => vegetation::show(ui, desk),
                    Tab::Ground => ground::show(ui, desk),
                    Tab::Scene => scene::show(ui, desk),
                    Tab::Sky => sky::show(ui, desk),
                    Tab::Camera => camera::show(ui, desk, viewport),
                });
            });
        });
    });
    desk.preferences.window.panel_width = panel.response.rect.width().round();
    windows::show(ui, desk, messages);
}

fn brush_fields(ui: &mut Ui, desk: &mut Desk) {
    let brush = desk.bench.brush_mut();
    fields::number(ui, "Radius", &mut brush.radius_m, limits::RADIUS).on_hover_text("[ and ] change it");
    fields::number(ui, "Hardness", &mut brush.hardness, limits::SHARE)
        .on_hover_text("The share of the radius at full effect");
    let mut shape = match brush.shape {
        Shape::Round => "Round",
        Shape::Square => "Square",
        Shape::Picture(_) => "Picture",
    };
    if fields::choice(ui, "Shape", &mut shape, &["Round", "Square", "Picture"].map(|name| (name, name))) {
        match shape {
            "Round" => brush.shape = Shape::Round,
            "Square" => brush.shape = Shape::Square,
            _ => return desk.request(files::choose_brush_shape()),
        }
    }
    let mut degrees = brush.turn();
    if brush.shape != Shape::Round && fields::number(ui, "Turn", &mut degrees, limits::ANGLE).changed() {
        *brush = brush.clone().turned_to(degrees);
    }
}

/// A button for each command, which shows whether it is on.
fn command_buttons(ui: &mut Ui, desk: &mut Desk, commands: &[Command]) {
    ui.horizontal(|ui| {
        let size = [fields::share(ui, commands.len()), widgets::ROW_HEIGHT];
        for &command in commands {
            let button = egui::Button::new(command.label()).selected(desk.is_on(command) == Some(true)).truncate();
            if ui
                .add_sized(size, button)
                .on_hover_text(format!("{}   {}", command.label(), widgets::shortcut_text(ui, command)))
                .clicked()
            {
                desk.command(command);
            }
        }
    });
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
