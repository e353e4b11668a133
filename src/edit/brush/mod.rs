//! Strokes of a brush, and what their dabs do.

mod action;
mod stroke;

pub use self::action::BrushAction;
pub(in crate::edit) use self::action::StrokeStart;
pub use self::stroke::{PathPoint, Stroke};
pub use crate::world::{Brush, BrushRegion, BrushShape};
