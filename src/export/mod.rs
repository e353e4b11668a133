//! A world into other people's files, one module per target.

mod dat;
mod freeworld;
mod glb;
mod maps;
mod names;
mod staging;

use std::io;
use std::path::{Path, PathBuf};

pub use maps::{density_map, png};
pub use staging::write_file;

use self::staging::Staging;
use crate::progress::{Cancelled, Progress};
use crate::world::World;

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// Freeworld3D's Custom Export: world.xml, the heightmap, and a position file for each layer
    #[default]
    Freeworld,
    /// A 16-bit picture of each layer's density
    Density,
}

impl Target {
    pub fn label(self) -> &'static str {
        match self {
            Self::Freeworld => "Custom Export (Freeworld3D)",
            Self::Density => "Density maps",
        }
    }

    /// About how much the export writes.
    pub fn estimated_bytes(self, world: &World) -> u64 {
        match self {
            Self::Freeworld => freeworld::estimated_bytes(world),
            Self::Density => world.terrain.rect().area() as u64 * world.layers.len() as u64,
        }
    }
}

#[derive(Debug, thiserror::Error)]
#[error("cannot export to {}: {problem}", folder.display())]
pub struct ExportError {
    folder: PathBuf,
    pub problem: Problem,
}

#[derive(Debug, thiserror::Error)]
pub enum Problem {
    #[error("{0}; any earlier export there is unchanged. Free some space or choose another folder")]
    Io(#[from] io::Error),
    #[error("it needs {} MB and only {} MB are free", needed / 1_000_000, free / 1_000_000)]
    NoSpace { needed: u64, free: u64 },
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Writes `world` into `folder`: all of it, or nothing. Returns the files written, relative to `folder`.
pub fn export(world: &World, target: Target, folder: &Path, progress: &Progress) -> Result<Vec<String>, ExportError> {
    let write = || {
        let staging = Staging::begin(folder, target)?;
        let (needed, free) = (target.estimated_bytes(world), fs4::available_space(folder)?);
        if needed > free {
            return Err(Problem::NoSpace { needed, free });
        }
        match target {
            Target::Freeworld => freeworld::write(world, &staging, progress)?,
            Target::Density => maps::write_density(world, &staging, progress)?,
        }
        progress.check()?;
        Ok(staging.commit()?)
    };
    write().map_err(|problem| ExportError { folder: folder.to_owned(), problem })
}
