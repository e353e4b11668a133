//! Rows of buttons of one width, across a panel.

use eframe::egui::{self, Ui};

use crate::app::ui::theme::ROW_HEIGHT;
use crate::app::ui::{fields, widgets};
use crate::app::{Command, EditorContext};

/// One that does not apply is disabled and keeps its place, so that its neighbours never move under the pointer.
#[derive(Clone, Copy)]
pub struct Button<'a> {
    label: &'a str,
    tip: &'a str,
    is_enabled: bool,
}

pub fn button<'a>(label: &'a str, tip: &'a str) -> Button<'a> {
    Button { label, tip, is_enabled: true }
}

impl Button<'_> {
    pub fn enabled_if(self, is_enabled: bool) -> Self {
        Self { is_enabled, ..self }
    }

    /// As a row of its own.
    pub fn clicked(self, ui: &mut Ui) -> bool {
        row(ui, [self]) == [true]
    }
}

/// Returns which was clicked.
pub fn row<const N: usize>(ui: &mut Ui, buttons: [Button; N]) -> [bool; N] {
    let contents = |ui: &mut Ui| {
        let size = [fields::share(ui, N), ROW_HEIGHT];
        buttons.map(|Button { label, tip, is_enabled }| {
            let response =
                ui.add_enabled(is_enabled, |ui: &mut Ui| ui.add_sized(size, egui::Button::new(label).truncate()));
            response.on_hover_text(tip).on_disabled_hover_text(tip).clicked()
        })
    };
    ui.horizontal(contents).inner
}

/// A button for each command, which shows whether it is on.
pub fn commands(ui: &mut Ui, cx: &mut EditorContext, commands: &[Command]) {
    ui.horizontal(|ui| {
        let size = [fields::share(ui, commands.len()), ROW_HEIGHT];
        for &command in commands {
            let button = egui::Button::new(command.label()).selected(cx.is_on(command) == Some(true)).truncate();
            if ui.add_sized(size, button).on_hover_text(widgets::tip(ui, command.label(), command)).clicked() {
                cx.run(command);
            }
        }
    });
}
