//! Geometry, containers and randomness that know nothing of worlds.

mod aabb;
mod grid;
mod interval;
mod point_index;
pub(super) mod polyline;
pub mod random;
mod scalar_field;
pub(super) mod shorthand;

pub use aabb::Aabb;
pub use grid::{Grid, GridRect};
pub use interval::Interval;
pub use point_index::PointIndex;
pub use scalar_field::ScalarField;
