//! Shown while the document cannot be closed until its running work has finished.

use eframe::egui::{Key, Ui};

use super::{Dialog, Outcome, footer, secondary_button};
use crate::app::EditorContext;
use crate::app::ui::{activity, widgets};

pub struct ClosingDialog;

impl Dialog for ClosingDialog {
    fn title(&self) -> &str {
        "Finishing First"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        ui.label("This world will close as soon as its work is finished.");
        ui.add_space(8.0);
        for running in cx.document.activities() {
            ui.horizontal(|ui| {
                let label = format!("Stop {} and Close", running.label);
                if widgets::keyed(ui, running.id, |ui| secondary_button(ui, &label)).clicked() {
                    cx.document.cancel(running.id);
                }
                activity::progress(ui, &running);
            });
        }
        let is_clicked = footer(ui, |ui| widgets::primary_button(ui, true, "Keep It Open").clicked());
        if is_clicked || ui.input(|input| input.key_pressed(Key::Escape)) {
            cx.document.cancel_close();
            return Outcome::Close;
        }
        Outcome::Stay
    }
}
