//! Other people's files. Every fixture is made here, by hand or by its format's own encoder.

mod damaged;
pub mod freeworld;
mod meshes;
mod rasters;
mod text;
mod textures;
