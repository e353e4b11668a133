//! The status bar: what the tool does or what is running, the place under the pointer, and the plant count.

use eframe::egui::{self, Ui};

use crate::app::EditorContext;
use crate::app::ui::activity;
use crate::app::viewport::CameraMode;
use crate::wording::counted;

const WALKING_HINT: &str = "W A S D walks  ·  Shift runs  ·  Right drag looks around  ·  Escape stops";

fn hint(cx: &EditorContext) -> &'static str {
    match cx.tools.gesture.hint() {
        Some(hint) => hint,
        None if cx.viewport.controller.camera_mode() == CameraMode::Walking => WALKING_HINT,
        None => cx.tools.hint(cx.world),
    }
}

pub fn show(ui: &mut Ui, cx: &mut EditorContext) {
    let world = cx.world;
    let count = cx.plant_counts.total(world);
    let hovered = cx.viewport.hovered;
    let left = |ui: &mut Ui| {
        let activities = cx.document.activities();
        for running in &activities {
            activity::show(ui, cx.document, running);
        }
        if activities.is_empty() {
            match cx.messages.status(cx.egui).filter(|_| cx.tools.gesture.is_idle()) {
                Some(status) => ui.label(status),
                None => ui.weak(hint(cx)),
            };
        }
    };
    let right = |ui: &mut Ui| {
        ui.label(if count.is_estimate { format!("{count} plants") } else { counted(count.total(), "plant") });
        if let Some(point) = hovered {
            ui.separator();
            let slope = world.terrain.surface(glam::vec2(point.x, point.z)).gradient.length().atan().to_degrees();
            ui.label(
                egui::RichText::new(format!("X {:.1}  Y {:.1}  Z {:.1}  {slope:2.0}°", point.x, point.y, point.z))
                    .monospace()
                    .size(11.5),
            );
        }
    };
    egui::Sides::new().height(22.0).shrink_left().truncate().show(ui, left, right);
}
