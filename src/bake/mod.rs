//! Derives mip levels, mesh LODs, impostors and thumbnails from art, on the CPU. The renderer and exporters share it.

mod canopy;
mod impostor;
mod lods;
mod mesh;
mod mips;
mod noise;
mod rasteriser;
mod thumbnail;

pub use impostor::Impostor;
pub use mesh::{BakedMesh, BakedSubmesh};
pub use mips::{atlas_mip_levels, mean_colour, mip_levels, shrunk};
pub use noise::noise_mip_levels;
pub use thumbnail::ThumbnailRenderer;
