//! Rows of buttons of one width, across a panel.

use eframe::egui::{self, Ui};

use crate::app::ui::{fields, widgets};
use crate::app::{Command, EditorContext};

#[derive(Clone, Copy)]
pub struct Button<'a> {
    label: &'a str,
    tip: &'a str,
    is_shown: bool,
}

pub fn button<'a>(label: &'a str, tip: &'a str) -> Button<'a> {
    Button { label, tip, is_shown: true }
}

impl Button<'_> {
    pub fn shown_if(self, is_shown: bool) -> Self {
        Self { is_shown, ..self }
    }

    /// As a row of its own.
    pub fn clicked(self, ui: &mut Ui) -> bool {
        row(ui, [self]) == [true]
    }
}

/// Returns which was clicked.
pub fn row<const N: usize>(ui: &mut Ui, buttons: [Button; N]) -> [bool; N] {
    let contents = |ui: &mut Ui| {
        let count = buttons.iter().filter(|button| button.is_shown).count();
        let size = [fields::share(ui, count.max(1)), widgets::ROW_HEIGHT];
        buttons.map(|Button { label, tip, is_shown }| {
            is_shown && ui.add_sized(size, egui::Button::new(label).truncate()).on_hover_text(tip).clicked()
        })
    };
    ui.horizontal(contents).inner
}

/// A button for each command, which shows whether it is on.
pub fn commands(ui: &mut Ui, cx: &mut EditorContext, commands: &[Command]) {
    ui.horizontal(|ui| {
        let size = [fields::share(ui, commands.len()), widgets::ROW_HEIGHT];
        for &command in commands {
            let button = egui::Button::new(command.label()).selected(cx.is_on(command) == Some(true)).truncate();
            if ui.add_sized(size, button).on_hover_text(widgets::tip(ui, command.label(), command)).clicked() {
                cx.run(command);
            }
        }
    });
}
