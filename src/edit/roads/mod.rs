//! Edits that reach beyond one road's own settings: keeping forks joined, and finding routes.

mod forks;
mod route;

pub(super) use self::forks::set_with_forks;
pub use self::forks::{moved_road, snapped_to_road};
pub(super) use self::route::extend;
