//! Keeps the second half of a double click from landing on a control that the first half brought under the pointer.
//!
//! Panels are laid out so that their controls stay put. This covers what must change: a dialog, a menu or a toast
//! that opens or closes under the pointer.

use eframe::egui::{self, Event, Id, LayerId, PointerButton, Pos2, RawInput};

/// In points.
const DOUBLE_CLICK_REACH: f32 = 8.0;
/// Longer than the system's, since events that wait for a slow frame take that frame's time.
const DOUBLE_CLICK_SECONDS: f64 = 0.8;

#[derive(Clone, Copy)]
struct Press {
    position: Pos2,
    seconds: f64,
    control: Option<Id>,
}

#[derive(Default)]
pub struct ClickGuard {
    last_press: Option<Press>,
    /// Whether the press that is held was dropped, so that its release must be too.
    is_dropping: bool,
}

impl ClickGuard {
    /// Returns whether the press may go through.
    fn press(&mut self, egui: &egui::Context, position: Pos2, seconds: f64) -> bool {
        self.is_dropping = self.last_press.is_some_and(|first| {
            seconds - first.seconds < DOUBLE_CLICK_SECONDS
                && first.position.distance(position) < DOUBLE_CLICK_REACH
                && control_at(egui, first.position) != first.control
        });
        if !self.is_dropping {
            self.last_press = Some(Press { position, seconds, control: control_at(egui, position) });
        }
        !self.is_dropping
    }
}

impl egui::Plugin for ClickGuard {
    fn debug_name(&self) -> &'static str {
        "ClickGuard"
    }

    fn input_hook(&mut self, egui: &egui::Context, input: &mut RawInput) {
        let seconds = input.time.unwrap_or_else(|| egui.input(|state| state.time));
        input.events.retain(|event| match *event {
            Event::PointerButton { button: PointerButton::Primary, pressed: true, pos, .. } => {
                self.press(egui, pos, seconds)
            }
            Event::PointerButton { button: PointerButton::Primary, pressed: false, .. } => {
                !std::mem::take(&mut self.is_dropping)
            }
            // With these between them, two clicks are not a double click.
            Event::Key { pressed: true, .. } | Event::MouseWheel { .. } => {
                self.last_press = None;
                true
            }
            _ => true,
        });
    }
}

/// The topmost clickable control at `position`, in the frame that is on screen.
fn control_at(egui: &egui::Context, position: Pos2) -> Option<Id> {
    let layer = egui.layer_id_at(position).unwrap_or(LayerId::background());
    egui.viewport(|viewport| {
        let controls = viewport.prev_pass.widgets.get_layer(layer);
        controls
            .filter(|control| control.sense.senses_click() && control.interact_rect.contains(position))
            .last()
            .map(|control| control.id)
    })
}
