//! Saving the project.

use std::sync::Arc;

use crate::app::EditorContext;
use crate::app::dialogs::Question;
use crate::app::document::{Deferred, Destination, ExportPurpose, ExportRequest, JobKind, JobOutput, SaveTarget};
use crate::app::picker::FileUse;
use crate::project::{Project, ProjectError, ProjectProblem};

pub fn save_as(cx: &mut EditorContext, then: Option<Destination>) {
    super::pick(cx, FileUse::SaveAs { then });
}

pub(super) fn start_save(cx: &mut EditorContext, target: SaveTarget, then: Option<Destination>) {
    let world = Arc::clone(cx.world);
    match (target, cx.document.project.clone()) {
        (SaveTarget::File(path, existing), _) => cx.start_job(JobKind::Save, move |progress| {
            Ok(JobOutput::Saved { result: Project::create(&path, &world, existing, progress), then })
        }),
        (SaveTarget::Project, Some(mut project)) => cx.start_job(JobKind::Save, move |progress| {
            Ok(JobOutput::Saved { result: project.save(&world, progress).map(|()| project), then })
        }),
        (SaveTarget::Project, None) => save_as(cx, then),
    }
}

pub fn finish_save(cx: &mut EditorContext, result: Result<Project, ProjectError>, then: Option<Destination>) {
    match result {
        Ok(project) => {
            cx.preferences.remember_project(project.path());
            cx.messages.info(format!("Saved {}", project.path().display()));
            cx.document.project = Some(project);
            let key = cx.document.preference_key();
            cx.preferences.hand_over_untitled(Some(key.clone()));
            if let Some(choice) = cx.preferences.exports.get(&key).filter(|choice| choice.on_save).cloned() {
                cx.document.defer(Deferred::Export(ExportRequest { choice, purpose: ExportPurpose::AfterSave }));
            }
            if let Some(destination) = then {
                cx.close_document(destination);
            }
        }
        Err(error) if matches!(error.problem, ProjectProblem::Cancelled(_)) => {
            cx.messages.info("Saving was cancelled, and the file is as it was");
        }
        Err(error) => {
            cx.messages.log_error(&error.to_string());
            cx.ask(Question::NotSaved { error, then });
        }
    }
}
