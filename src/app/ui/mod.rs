//! The editor's look: its theme, icons and controls.

pub mod fields;
pub mod icons;
pub mod theme;
pub mod widgets;
