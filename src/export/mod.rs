//! A world into other people's files, one module per target.

mod dat;
mod density;
mod engines;
mod estimate;
mod freeworld;
mod glb;
mod gltf;
mod ground;
mod heights;
mod instances;
mod maps;
mod names;
mod omissions;
mod pictures;
mod staging;
mod surface;
mod text;

use std::io;
use std::path::{Path, PathBuf};

pub use density::density_map;
pub use omissions::omissions;
pub use pictures::png;
pub use staging::write_file;

use self::engines::{Engine, GODOT, UNITY, UNREAL};
use self::staging::Staging;
use crate::progress::{Cancelled, Progress};
use crate::world::{World, limits};

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// Freeworld3D's Custom Export: world.xml, the heightmap, and a position file for each layer
    #[default]
    Freeworld,
    /// One world.glb: the terrain, instanced plants and objects, roads, water and markers
    Gltf,
    /// For Terrain3D: height and control maps, meshes, transforms and an import script
    Godot,
    /// A RAW heightmap, splat maps, meshes, transforms and an import script
    Unity,
    /// A PNG heightmap, layer weights, meshes, transforms and an import script
    Unreal,
    /// The heights as 16-bit PNG and RAW, and as 32-bit EXR and TIFF
    Heightmap,
    /// Pictures of the ground's colour, normals and slope, and the lightmap
    Maps,
    /// The terrain as a textured OBJ mesh
    Obj,
    /// A table of each layer's plants
    Csv,
    /// A 16-bit picture of each layer's density
    Density,
}

impl Target {
    pub fn label(self) -> &'static str {
        match self {
            Self::Freeworld => "Custom Export (Freeworld3D)",
            Self::Gltf => "glTF",
            Self::Godot => "Godot (Terrain3D)",
            Self::Unity => "Unity",
            Self::Unreal => "Unreal",
            Self::Heightmap => "Heightmap",
            Self::Maps => "Colour, normal and slope maps",
            Self::Obj => "Terrain as OBJ",
            Self::Csv => "Plants as CSV",
            Self::Density => "Density maps",
        }
    }

    /// What the command line calls it.
    pub fn name(self) -> String {
        clap::ValueEnum::to_possible_value(&self).map(|value| value.get_name().to_owned()).unwrap_or_default()
    }

    /// Whether it turns the terrain into triangles, and so takes [`Options::error_m`].
    pub fn is_mesh(self) -> bool {
        matches!(self, Self::Gltf | Self::Obj)
    }

    fn has_plants(self) -> bool {
        !matches!(self, Self::Heightmap | Self::Maps | Self::Obj)
    }

    fn has_lightmap(self) -> bool {
        matches!(self, Self::Freeworld | Self::Maps) || self.engine().is_some()
    }

    fn engine(self) -> Option<&'static Engine> {
        match self {
            Self::Godot => Some(&GODOT),
            Self::Unity => Some(&UNITY),
            Self::Unreal => Some(&UNREAL),
            _ => None,
        }
    }
}

#[derive(Debug, Clone, Copy, PartialEq, clap::Args, serde::Serialize, serde::Deserialize)]
#[serde(default)]
pub struct Options {
    #[arg(long, value_enum, default_value_t)]
    pub target: Target,
    /// For gltf and obj: how far the simplified terrain may stray, in metres; 0 keeps every triangle
    #[arg(long = "error", value_name = "M", default_value_t = Self::default().error_m)]
    pub error_m: f32,
    /// For gltf: go on in another file once one holds this much
    #[arg(long, value_name = "MB", default_value_t = Self::default().split_mb, value_parser = clap::value_parser!(u64).range(1..=3500))]
    pub split_mb: u64,
    /// Replace files that Sward did not write there, or that have been changed since
    #[arg(long)]
    #[serde(skip)]
    pub force: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self { target: Target::default(), error_m: 0.05, split_mb: 3500, force: false }
    }
}

impl From<Target> for Options {
    fn from(target: Target) -> Self {
        Self { target, ..Self::default() }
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
    #[error("{0}; any earlier export there is unchanged. {advice}", advice = advice(.0))]
    Io(#[from] io::Error),
    #[error("it needs {} MB and only {} MB are free", needed / 1_000_000, free / 1_000_000)]
    NoSpace { needed: u64, free: u64 },
    #[error("that would overwrite {file} of the {target} export that is there; choose another folder")]
    Shared { file: String, target: String },
    /// The files are relative to the folder.
    #[error(
        "that would replace {}, which Sward did not write there or which changed since; \
        choose another folder, or pass --force",
        name_a_few(files)
    )]
    WouldReplace { files: Vec<String> },
    #[error(transparent)]
    Invalid(#[from] limits::Invalid),
    #[error(transparent)]
    Cancelled(#[from] Cancelled),
}

/// Writes `world` into `folder`: all of it, or nothing. Returns the files written, relative to `folder`.
pub fn export(
    world: &World,
    options: impl Into<Options>,
    folder: &Path,
    progress: &Progress,
) -> Result<Vec<String>, ExportError> {
    let options = options.into();
    let target = options.target;
    let write = || {
        limits::RISE.named("error").check(options.error_m)?;
        let world = &as_exported(world, target, progress)?;
        let staging = Staging::begin(folder, target)?;
        let (needed, free) = (target.estimated_bytes(world), fs4::available_space(folder)?);
        if needed > free {
            return Err(Problem::NoSpace { needed, free });
        }
        match target {
            Target::Freeworld => freeworld::write(world, &staging, progress)?,
            Target::Gltf => gltf::write(world, &options, &staging, progress)?,
            Target::Godot => GODOT.write(world, &staging, progress)?,
            Target::Unity => UNITY.write(world, &staging, progress)?,
            Target::Unreal => UNREAL.write(world, &staging, progress)?,
            Target::Heightmap => heights::write(world, &staging, progress)?,
            Target::Maps => maps::write(world, &staging, progress)?,
            Target::Obj => text::write_obj(world, &options, &staging, progress)?,
            Target::Csv => text::write_csv(world, &staging, progress)?,
            Target::Density => density::write(world, &staging, progress)?,
        }
        progress.check()?;
        staging.commit(options.force)
    };
    write().map_err(|problem| ExportError { folder: folder.to_owned(), problem })
}

/// The world without its hidden plants, and with a lightmap that fits it.
fn as_exported(world: &World, target: Target, progress: &Progress) -> Result<World, Cancelled> {
    let mut shown = world.without_hidden_plants();
    if let Some(lightmap) = world.environment.lightmap.as_ref().filter(|_| target.has_lightmap()) {
        shown.environment.lightmap = Some(lightmap.up_to_date(&shown, progress)?);
    }
    Ok(shown)
}

fn name_a_few(files: &[String]) -> String {
    const MAX_NAMED: usize = 5;
    match files.split_at_checked(MAX_NAMED) {
        Some((named, rest)) if !rest.is_empty() => format!("{} and {} more", named.join(", "), rest.len()),
        _ => files.join(", "),
    }
}

fn advice(error: &io::Error) -> &'static str {
    match error.kind() {
        io::ErrorKind::StorageFull | io::ErrorKind::QuotaExceeded | io::ErrorKind::FileTooLarge => {
            "Free some space, or choose another folder"
        }
        _ => "Choose another folder",
    }
}

/// What to tell the user of an export that wrote `files`.
pub fn summary(files: usize, folder: &Path) -> String {
    let plural = if files == 1 { "" } else { "s" };
    format!("Exported {files} file{plural} to {}", folder.display())
}
