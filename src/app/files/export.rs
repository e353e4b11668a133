//! Writing files that are made from the world.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;

use crate::app::EditorContext;
use crate::app::document::{BlockedExport, JobKind, JobOutput, OutputFile, ScreenshotSettings};
use crate::app::preferences::ExportChoice;
use crate::edit::BiomeKit;
use crate::export::{self, ExportError, ExportProblem};
use crate::progress::Progress;
use crate::project::{Existing, Project};
use crate::render::Renderer;
use crate::world::World;

pub fn export(cx: &mut EditorContext, world: Arc<World>, choice: ExportChoice) {
    cx.start_job(JobKind::Export, move |progress| {
        let folder = Path::new(&choice.folder);
        match export::export(&world, choice.options, folder, progress) {
            Ok(files) => Ok(JobOutput::Written {
                summary: export::summary(files.len(), folder),
                warnings: [
                    export::omissions(&world, choice.options.target),
                    export::missing_godot_scenes(&world, choice.options.target, folder),
                ]
                .concat(),
            }),
            Err(ExportError { problem: ExportProblem::WouldReplace { files }, .. }) => {
                Ok(JobOutput::ExportBlocked(BlockedExport { world, choice, files }))
            }
            Err(error) => Err(error.into()),
        }
    });
}

pub(super) fn write(cx: &mut EditorContext, file: OutputFile, path: PathBuf) {
    let world = Arc::clone(cx.world);
    let saved = format!("Saved {}", path.display());
    match file {
        OutputFile::Biome(biome) => cx.start_job(JobKind::SaveBiome, move |progress| {
            let kit = BiomeKit::of(&world, biome)?;
            Project::create(&path, kit.world(), Existing::Replace, progress)?;
            Ok(JobOutput::Written { summary: saved, warnings: kit.omissions().to_vec() })
        }),
        OutputFile::DensityMap(layer) => cx.start_job(JobKind::ExportDensityMap, move |progress| {
            let layer = world.layer(layer).context("the layer was removed before its density map was made")?;
            let (png, peak) = export::density_map(&world, layer)?;
            write_unless_cancelled(&path, &png, progress)?;
            Ok(JobOutput::Written {
                summary: format!("{saved}; white is {peak:.3} plants per m²"),
                warnings: Vec::new(),
            })
        }),
        OutputFile::Screenshot(ScreenshotSettings { camera, options, size }) => {
            let gpu = cx.viewport.gpu().clone();
            cx.start_job(JobKind::Screenshot, move |progress| {
                let screenshot = Renderer::new(gpu).screenshot(&world, &camera, size, &options, progress)?;
                write_unless_cancelled(&path, &export::png(&screenshot.picture)?, progress)?;
                Ok(JobOutput::Written { summary: saved, warnings: Vec::new() })
            });
        }
    }
}

fn write_unless_cancelled(path: &Path, bytes: &[u8], progress: &Progress) -> anyhow::Result<()> {
    progress.check()?;
    export::write_file(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}
