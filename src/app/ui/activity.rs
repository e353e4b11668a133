//! A running edit or job: its name, its progress and a button that cancels it.

use eframe::egui::{self, Ui};

use super::{theme, widgets};
use crate::app::document::{Activity, Document};

pub fn show(ui: &mut Ui, document: &mut Document, activity: &Activity) {
    // The button comes first, so that it stays put when the spinner gives way to the bar.
    let cancel = widgets::keyed(ui, activity.id, |ui| ui.small_button("Cancel"));
    if cancel.on_hover_text("Escape cancels too").accessible_name(format!("Cancel {}", activity.label)).clicked() {
        document.cancel(activity.id);
    }
    progress(ui, activity);
}

pub fn progress(ui: &mut Ui, activity: &Activity) {
    ui.label(activity.label);
    match activity.fraction {
        Some(done) => {
            ui.add(egui::ProgressBar::new(done).desired_width(140.0).desired_height(8.0).fill(theme::accent(ui)))
        }
        None => ui.spinner(),
    };
}
