//! The status bar: what the tool does or what is running, the place under the pointer, and the plant count.

use std::sync::Arc;
use std::time::Duration;

use eframe::egui::{self, Ui};

use crate::app::EditorContext;
use crate::app::ui::widgets::grouped;
use crate::app::viewport::{CameraMode, Viewport};
use crate::progress::Progress;
use crate::task::Task;

/// Quicker work than this is not shown at all.
pub const NOTICEABLE: Duration = Duration::from_millis(200);

/// Something that is running.
pub struct Activity {
    label: &'static str,
    progress: Arc<Progress>,
    elapsed: Duration,
}

impl Activity {
    pub fn of<T>(label: &'static str, task: &Task<T>) -> Self {
        Self { label, progress: Arc::clone(task.progress()), elapsed: task.elapsed() }
    }

    fn show(&self, ui: &mut Ui) {
        ui.label(self.label);
        match self.progress.fraction() {
            Some(fraction) => ui.add(
                egui::ProgressBar::new(fraction)
                    .desired_width(140.0)
                    .desired_height(8.0)
                    .fill(crate::app::ui::theme::accent(ui)),
            ),
            None => ui.spinner(),
        };
        if ui.small_button("Cancel").accessible_name(format!("Cancel {}", self.label)).clicked() {
            self.progress.cancel();
        }
    }
}

pub fn show(ui: &mut Ui, cx: &EditorContext, viewport: &Viewport, activities: &[Activity]) {
    let left = |ui: &mut Ui| {
        let noticeable: Vec<&Activity> = activities.iter().filter(|activity| activity.elapsed > NOTICEABLE).collect();
        noticeable.iter().for_each(|activity| activity.show(ui));
        if noticeable.is_empty() {
            let walking = (cx.camera_mode == CameraMode::Walking)
                .then_some("W A S D walks  ·  Shift runs  ·  Right drag looks around  ·  Escape stops");
            ui.weak(viewport.gesture().hint().or(walking).unwrap_or_else(|| cx.tools.hint(cx.world)));
        }
    };
    let right = |ui: &mut Ui| {
        let count = cx.world.plant_count();
        ui.label(format!("{} plant{}", grouped(count), if count == 1 { "" } else { "s" }));
        if let Some(point) = viewport.hovered {
            ui.separator();
            let slope = cx.world.terrain.surface(glam::vec2(point.x, point.z)).gradient.length().atan().to_degrees();
            ui.label(
                egui::RichText::new(format!("X {:.1}  Y {:.1}  Z {:.1}  {slope:2.0}°", point.x, point.y, point.z))
                    .monospace()
                    .size(11.5),
            );
        }
    };
    egui::Sides::new().height(22.0).shrink_left().truncate().show(ui, left, right);
}
