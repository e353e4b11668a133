//! The pointer events that tools are given.

use eframe::egui::{Modifiers, Pos2};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum PointerPhase {
    Press,
    /// Also sent in every frame while the button is held.
    Move,
    Release,
    Escape,
}

#[derive(Debug, Clone, Copy)]
pub struct PointerEvent {
    pub phase: PointerPhase,
    pub position: Pos2,
    pub pressure: f32,
    pub seconds: f64,
    pub modifiers: Modifiers,
}
