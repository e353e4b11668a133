//! Offers back the work that an earlier run left unsaved.

use eframe::egui::Ui;

use super::{Dialog, Outcome, footer, is_entering, secondary_button};
use crate::app::ui::widgets;
use crate::app::{EditorContext, files};
use crate::project::Orphan;

/// Offers the newest first.
pub struct RecoveryDialog(Vec<Orphan>);

impl RecoveryDialog {
    pub fn new(orphans: Vec<Orphan>) -> Self {
        Self(orphans)
    }
}

impl Dialog for RecoveryDialog {
    fn title(&self) -> &str {
        "Recover Unsaved Work"
    }

    fn outlives_document(&self) -> bool {
        true
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        let Some(orphan) = self.0.first() else { return Outcome::Close };
        let name = orphan.project().map_or("an untitled world".into(), |project| project.path().display().to_string());
        let age = indicatif::HumanDuration(orphan.modified.elapsed().unwrap_or_default());
        ui.label(format!("Sward closed with unsaved changes to {name}, last edited {age} ago."));
        widgets::note(
            ui,
            "Recovering opens that work, and changes no file until you save. With Later, it is offered again at the next start.",
        );
        // The next one's buttons come up in the same place, and must not be taken for these.
        let remaining = self.0.len();
        widgets::keyed(ui, remaining, |ui| {
            footer(ui, |ui| {
                let recover = widgets::primary_button(ui, true, "Recover");
                if ui.memory(|memory| memory.focused().is_none()) {
                    recover.request_focus();
                }
                match (
                    recover.clicked() || is_entering(ui),
                    secondary_button(ui, "Later").clicked(),
                    secondary_button(ui, "Discard").clicked(),
                ) {
                    (true, ..) => {
                        files::recover(cx, self.0.remove(0));
                        return Outcome::Close;
                    }
                    (_, true, _) => drop(self.0.remove(0)),
                    (.., true) => self.0.remove(0).discard(),
                    _ => {}
                }
                if self.0.is_empty() { Outcome::Close } else { Outcome::Stay }
            })
        })
    }
}
