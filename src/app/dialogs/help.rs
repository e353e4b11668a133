//! The command palette and the shortcut sheet.

use eframe::egui::{self, Key, Modifiers, Ui};

use super::{Dialog, Flow, foot};
use crate::app::ui::{fields, widgets};
use crate::app::{Command, Desk};

const PALETTE_ROWS: usize = 12;

#[derive(Default)]
pub struct Palette {
    query: String,
    highlighted: usize,
}

impl Dialog for Palette {
    fn title(&self) -> &str {
        "Commands"
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Flow {
        let [up, down, enter, escape] = [Key::ArrowUp, Key::ArrowDown, Key::Enter, Key::Escape]
            .map(|key| ui.input_mut(|input| input.consume_key(Modifiers::NONE, key)));
        let field = fields::text_box(ui, ui.available_width(), "Search Commands", &mut self.query, "Type to search");
        field.request_focus();
        let query = self.query.to_lowercase();
        let matches =
            |command: &Command| query.split_whitespace().all(|word| command.label().to_lowercase().contains(word));
        let found: Vec<Command> =
            Command::ALL.iter().copied().filter(|&command| desk.is_enabled(command)).filter(matches).collect();
        let moved =
            if field.changed() { 0 } else { (self.highlighted + usize::from(down)).saturating_sub(usize::from(up)) };
        self.highlighted = moved.min(found.len().saturating_sub(1));

        let mut chosen = found.get(self.highlighted).copied().filter(|_| enter);
        let top = ui.cursor().top();
        for (index, &command) in
            found.iter().enumerate().skip((self.highlighted + 1).saturating_sub(PALETTE_ROWS)).take(PALETTE_ROWS)
        {
            if widgets::command_row(ui, desk, command, command.label(), index == self.highlighted).clicked() {
                chosen = Some(command);
            }
        }
        if found.is_empty() {
            widgets::note(ui, "No command has those words.");
        }
        // A steady height keeps the search field from jumping.
        ui.add_space((top + PALETTE_ROWS as f32 * (widgets::ROW_HEIGHT + 4.0) - ui.cursor().top()).max(0.0));
        chosen.iter().for_each(|&command| desk.command(command));
        if chosen.is_some() || escape { Flow::Close } else { Flow::Stay }
    }
}

const POINTER: [(&str, &str); 11] = [
    ("Use the tool", "Left drag"),
    ("Abort a stroke", "Escape"),
    ("Opposite effect", "Ctrl + left drag"),
    ("Smooth while sculpting", "Shift + left drag"),
    ("Orbit", "Middle drag, or Alt + left drag"),
    ("Pan", "Shift + orbit, or Space + left drag"),
    ("Zoom to the pointer", "Wheel, or pinch"),
    ("Look around", "Right drag"),
    ("Fly", "Right button + W A S D Q E"),
    ("Fly faster", "Shift"),
    ("Move without a mouse", "Arrows, Page Up, Page Down"),
];

pub struct ShortcutSheet;

impl Dialog for ShortcutSheet {
    fn title(&self) -> &str {
        "Keys and Pointer"
    }

    fn width(&self) -> f32 {
        900.0
    }

    fn show(&mut self, ui: &mut Ui, _: &mut Desk) -> Flow {
        let bound = Command::ALL.iter().filter(|command| command.shortcut().is_some());
        let keys: Vec<(&str, String)> = bound
            .map(|&command| (command.label().trim_end_matches('…'), widgets::shortcut_text(ui, command)))
            .collect();
        let pointer = POINTER.map(|(what, how)| (what, how.to_owned()));
        let (first, second) = keys.split_at(keys.len().div_ceil(2));
        ui.horizontal_top(|ui| {
            for (rows, number) in [&pointer[..], first, second].into_iter().zip(0..) {
                egui::Grid::new(number).spacing([14.0, 0.0]).show(ui, |ui| {
                    for (what, how) in rows {
                        ui.label(*what);
                        ui.weak(how);
                        ui.end_row();
                    }
                });
                ui.add_space(20.0);
            }
        });
        if foot(ui, |ui| widgets::primary_button(ui, true, "Close").clicked()) { Flow::Close } else { Flow::Stay }
    }
}
