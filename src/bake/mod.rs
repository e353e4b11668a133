//! Derives mip levels, mesh LODs, impostors, thumbnails and terrain pages on the CPU, for the renderer and exporters.

mod alpha_cutoff;
mod canopy;
mod ground_textures;
mod impostor;
mod lods;
mod mesh;
mod mips;
mod noise;
mod plant_cover;
mod rasteriser;
mod terrain_page;
mod thumbnail;
mod water;

pub use alpha_cutoff::with_lasting_cutoff;
pub use canopy::CanopyOcclusion;
pub use ground_textures::{ground_albedo, ground_normals, ground_texture_side};
pub use impostor::Impostor;
pub use mesh::{BakedMesh, BakedSubmesh};
pub use mips::{
    atlas_columns, atlas_mip_levels, blended_mip_levels, mean_colour, mip_levels, shrunk, with_colour_spread,
};
pub use noise::noise_mip_levels;
pub use plant_cover::{PlantCover, PlantDensity, plant_colours};
pub use terrain_page::{
    GroundWeights, PAGE_QUADS, PALETTE_SLOTS, PageTexels, WEIGHTS_PER_SPLAT_MAP, normals_and_convexity,
    untextured_colour,
};
pub use thumbnail::ThumbnailRenderer;
pub use water::{WETNESS_RANGE_M, WaterMesh, WaterVertex, wetness_map};
