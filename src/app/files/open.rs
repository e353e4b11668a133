//! Closing the document, and opening another in its place.

use std::path::PathBuf;

use crate::app::EditorContext;
use crate::app::dialogs::Question;
use crate::app::document::{Destination, JobKind, JobOutput, LoadedWorld};
use crate::app::picker::FileUse;
use crate::app::tools::ToolState;
use crate::import;
use crate::project::{Orphan, Project, ProjectProblem};

/// A world that takes time to read comes through here again when it is ready, as more may have been edited by then.
pub(super) fn close_document(cx: &mut EditorContext, destination: Destination) {
    if cx.document.needs_save_prompt() {
        return cx.ask(Question::UnsavedChanges { name: cx.document.name(), then: destination });
    }
    match destination {
        Destination::Quit => cx.window.close(cx.egui),
        Destination::OpenDialog => super::pick(cx, FileUse::OpenProject),
        Destination::Project(path) => open_project(cx, path),
        Destination::Freeworld(path) => import_freeworld(cx, path),
        Destination::World(loaded) => replace_document(cx, *loaded),
    }
}

fn replace_document(cx: &mut EditorContext, mut loaded: LoadedWorld) {
    if let Some(project) = &loaded.project {
        cx.preferences.remember_project(project.path());
    }
    if loaded.recovered_from.is_some() {
        cx.messages.info("Recovered. Save to keep this work");
    }
    cx.messages.warn_of(std::mem::take(&mut loaded.warnings));
    cx.preferences.hand_over_untitled(None);
    cx.dialogs.close_with_document();
    cx.viewport.reset_camera(&loaded.world);
    *cx.tools = ToolState::new(&loaded.world);
    cx.document.replace(loaded);
}

fn open_project(cx: &mut EditorContext, path: PathBuf) {
    cx.start_job(JobKind::Open, move |progress| match Project::open(&path, progress) {
        Ok((project, world)) => {
            Ok(JobOutput::World(LoadedWorld { project: Some(project), ..LoadedWorld::untitled(world) }))
        }
        Err(error) => match error.problem {
            ProjectProblem::Damaged(damage) => Ok(JobOutput::DamagedProject { path, damage: damage.to_string() }),
            _ => Err(error.into()),
        },
    });
}

fn import_freeworld(cx: &mut EditorContext, path: PathBuf) {
    cx.start_job(JobKind::Import, move |progress| {
        let imported = import::read_freeworld(&path, progress)?;
        Ok(JobOutput::World(LoadedWorld { warnings: imported.warnings, ..LoadedWorld::untitled(imported.value) }))
    });
}

pub fn salvage(cx: &mut EditorContext, path: PathBuf) {
    cx.start_job(JobKind::Salvage, move |progress| {
        let salvage = Project::salvage(&path, progress)?;
        Ok(JobOutput::World(LoadedWorld { warnings: salvage.losses, ..LoadedWorld::untitled(salvage.world) }))
    });
}

pub fn recover(cx: &mut EditorContext, orphan: Orphan) {
    cx.start_job(JobKind::Recover, move |progress| {
        let untitled = LoadedWorld::untitled(orphan.open(progress)?);
        Ok(JobOutput::World(LoadedWorld { project: orphan.project(), recovered_from: Some(orphan), ..untitled }))
    });
}
