//! Buildings and what stands by a road. Sizes are in metres, and the ground is at zero.

mod builder;
mod cottage;
mod materials;
mod roadside;

pub use self::cottage::cottage;
pub use self::roadside::{bridge, fence, lamp};
