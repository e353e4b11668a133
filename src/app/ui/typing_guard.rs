//! Lets what is typed in a field land before the click or the shortcut that leaves the field takes effect.
//!
//! A field hands over its text when it is drawn without the keyboard. By then a click would have put another item
//! behind it, or hidden it, and a shortcut would have saved without it. So that input waits for a few passes.

use eframe::egui::{self, Event, Id, RawInput, Ui};

use crate::app::Command;

/// In points.
const CLICK_REACH: f32 = 4.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum TypingStage {
    /// No input is waiting for a field.
    #[default]
    Open,
    /// The field takes the keys that came before the input that leaves it.
    LastKeys,
    /// It loses the keyboard, and hands over its text.
    Leaving,
    /// egui reports the lost keyboard once more, and the field's edit runs.
    Landing,
}

#[derive(Default)]
pub struct TypingGuard {
    stage: TypingStage,
    /// The events and dropped files that are waiting.
    held: RawInput,
    /// Whether a quick edit is still to show, so that a control would act on settings from before it.
    pub is_edit_pending: bool,
}

impl TypingGuard {
    pub fn is_holding(&self) -> bool {
        self.stage != TypingStage::Open || !self.held.events.is_empty() || !self.held.dropped_files.is_empty()
    }

    /// For what is not an input event. It is holding until the text has landed.
    pub fn leave_field(&mut self, egui: &egui::Context) {
        if self.stage == TypingStage::Open && egui.text_edit_focused() {
            self.stage = TypingStage::LastKeys;
        }
    }

    /// Passes on the held input up to where it leaves a field. The first event has `has_waited` for that already.
    fn release(&mut self, egui: &egui::Context, input: &mut RawInput, has_waited: bool) {
        let events = &self.held.events;
        let field = egui.memory(|memory| memory.focused()).filter(|_| egui.text_edit_focused() && !has_waited);
        let leaving = field.and_then(|field| events.iter().position(|event| leaves(egui, field, event)));
        let is_dropping = field.is_some() && !self.held.dropped_files.is_empty() && !is_modal(egui);
        if leaving.is_some() || is_dropping {
            self.stage = TypingStage::LastKeys;
        } else {
            input.dropped_files.append(&mut self.held.dropped_files);
        }
        // A press that has waited goes alone, to be aimed at where it was made.
        let limits = [leaving, end_of_first_click(events), has_waited.then_some(1)];
        let end = limits.into_iter().flatten().fold(events.len(), usize::min);
        input.events.extend(self.held.events.drain(..end));
    }
}

impl egui::Plugin for TypingGuard {
    fn debug_name(&self) -> &'static str {
        "TypingGuard"
    }

    fn input_hook(&mut self, egui: &egui::Context, input: &mut RawInput) {
        self.held.events.append(&mut input.events);
        self.held.dropped_files.append(&mut input.dropped_files);
        match self.stage {
            TypingStage::Open => self.release(egui, input, false),
            TypingStage::LastKeys => self.stage = TypingStage::Leaving,
            TypingStage::Leaving => self.stage = TypingStage::Landing,
            TypingStage::Landing if self.is_edit_pending => {}
            TypingStage::Landing => {
                self.stage = TypingStage::Open;
                self.release(egui, input, true);
            }
        }
    }

    fn on_begin_pass(&mut self, ui: &mut Ui) {
        if self.stage == TypingStage::Leaving {
            ui.memory_mut(|memory| memory.stop_text_input());
        }
    }

    fn on_end_pass(&mut self, ui: &mut Ui) {
        if self.is_holding() {
            ui.ctx().request_repaint();
        }
    }
}

/// Whether `event` is for something other than `field`, which has the keyboard.
fn leaves(egui: &egui::Context, field: Id, event: &Event) -> bool {
    match event {
        Event::PointerButton { pressed: true, pos, .. } => {
            let rect = egui.viewport(|viewport| viewport.prev_pass.widgets.get(field).map(|field| field.interact_rect));
            !rect.is_some_and(|rect| rect.contains(*pos))
        }
        Event::AccessKitActionRequest(request) => request.target_node != field.accesskit_id(),
        // A row that scrolls out of a list takes its field with it.
        Event::MouseWheel { .. } => !is_modal(egui),
        Event::Key { pressed: true, key, modifiers, .. } => {
            !is_modal(egui) && Command::interrupts_typing(*modifiers, *key)
        }
        _ => false,
    }
}

/// A dialog ignores shortcuts, and takes dropped files itself.
fn is_modal(egui: &egui::Context) -> bool {
    egui.memory(|memory| memory.top_modal_layer().is_some())
}

/// How many of `events` one pass can take. egui aims a click at where the pointer ends up, and gives keys to the
/// field that had the keyboard at the start, so what follows a click in one slow frame needs a pass of its own.
fn end_of_first_click(events: &[Event]) -> Option<usize> {
    let (click, place) = events.iter().enumerate().find_map(|(index, event)| match *event {
        Event::PointerButton { pressed: false, pos, .. } => Some((index, Some(pos))),
        Event::AccessKitActionRequest(_) => Some((index, None)),
        _ => None,
    })?;
    (click..events.len()).find(|&index| match events[index] {
        Event::Text(_) | Event::Paste(_) | Event::Key { pressed: true, .. } => true,
        Event::PointerMoved(to) => place.is_some_and(|place| place.distance(to) > CLICK_REACH),
        _ => false,
    })
}
