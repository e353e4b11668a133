//! The Camera tab: the camera's numbers, and how the world is drawn.

use eframe::egui::Ui;

use super::button_row;
use crate::app::ui::{fields, widgets};
use crate::app::viewport::Viewport;
use crate::app::{Command, Desk};
use crate::render::Quality;
use crate::world::limits::{self, Limit};

pub fn show(ui: &mut Ui, desk: &mut Desk, viewport: &mut Viewport) {
    widgets::section(ui, "Placement", true, |ui| {
        let camera = &mut viewport.navigator.camera;
        for (name, coordinate) in ["Position X", "Position Y", "Position Z"].into_iter().zip(camera.eye.as_mut()) {
            fields::number(ui, name, coordinate, limits::COORDINATE);
        }
        let half_turn = Limit { min: -180.0, max: 180.0, ..limits::ANGLE };
        angle(ui, "Yaw", &mut camera.yaw, limits::ANGLE);
        angle(ui, "Pitch", &mut camera.pitch, Limit { min: -90.0, max: 90.0, ..limits::ANGLE });
        angle(ui, "Roll", &mut camera.roll, half_turn);
        angle(ui, "Field of View", &mut camera.fov, limits::FIELD_OF_VIEW);
        if button_row(ui, &[("Show the Whole Terrain", "F")]).is_some() {
            desk.command(Command::FrameAll);
        }
    });
    widgets::section(ui, "Drawing", true, |ui| {
        fields::choice(
            ui,
            "Quality",
            &mut desk.preferences.quality,
            &Quality::ALL.map(|quality| (Some(quality), quality.label())),
        );
        widgets::note(ui, "Low has no shadows or antialiasing, and is meant for machines without a graphics card.");
    });
}

fn angle(ui: &mut Ui, name: &str, radians: &mut f32, limit: Limit) {
    let mut degrees = radians.to_degrees();
    if fields::number(ui, name, &mut degrees, limit).changed() {
        *radians = degrees.to_radians();
    }
}
