//! The questions that the editor asks, and what each answer does.

use std::path::PathBuf;

use eframe::egui::{self, Ui};

use super::{Dialog, Outcome, footer, secondary_button};
use crate::app::document::{BlockedExport, Deferred, Destination, SaveTarget};
use crate::app::picker::FileUse;
use crate::app::ui::widgets::{self, sentence};
use crate::app::{EditorContext, files};
use crate::project::{Existing, ProjectError, ProjectProblem};

pub enum Question {
    UnsavedChanges { name: String, then: Destination },
    NotSaved { error: ProjectError, then: Option<Destination> },
    ReplaceFile { path: PathBuf, purpose: FileUse },
    ReplaceInExport(BlockedExport),
    Salvage { path: PathBuf, damage: String },
    QuitAfterWarnings { summary: String, warnings: Vec<String> },
    Failed(String),
}

/// Cancel, which is always there and does nothing, is not one of these.
#[derive(Clone, Copy, PartialEq)]
enum Answer {
    Usual,
    Other,
}

impl Question {
    fn title(&self) -> &'static str {
        match self {
            Self::UnsavedChanges { .. } => "Unsaved Changes",
            Self::NotSaved { .. } => "Not Saved",
            Self::ReplaceFile { .. } => "Replace the File?",
            Self::ReplaceInExport(_) => "Replace Your Files?",
            Self::Salvage { .. } => "Damaged Project",
            Self::QuitAfterWarnings { .. } => "Before You Quit",
            Self::Failed(_) => "That Did Not Work",
        }
    }

    fn text(&self) -> String {
        match self {
            Self::UnsavedChanges { name, .. } => format!("Save the changes to {name}?"),
            Self::NotSaved { error, .. } => format!("{}\n\nYour work is still open.", sentence(&error.to_string())),
            Self::ReplaceFile { path, .. } => format!("{} already exists.", path.display()),
            Self::ReplaceInExport(BlockedExport { request, files, .. }) => format!(
                "This export would replace files in {} that Sward did not write, or that have changed since:\n\n{}",
                request.choice.folder,
                files.join("\n")
            ),
            Self::Salvage { path, damage } => format!(
                "{} is damaged: {damage}.\n\nIf it was copied or moved after a crash, put its \"-journal\" file back \
                 beside it and open it again. Otherwise the rest can be salvaged as a new, untitled world; the file \
                 stays as it is.",
                path.display()
            ),
            Self::QuitAfterWarnings { summary, warnings } => {
                let lines: Vec<String> = warnings.iter().map(|warning| sentence(warning)).collect();
                format!("{}\n\n{}", sentence(summary), lines.join("\n"))
            }
            Self::Failed(text) => text.clone(),
        }
    }

    /// The labels of the usual answer, and of the other one if there is one.
    fn labels(&self) -> (&'static str, Option<&'static str>) {
        match self {
            Self::UnsavedChanges { .. } => ("Save", Some("Don't Save")),
            Self::NotSaved { error, .. } => {
                ("Save As…", matches!(error.problem, ProjectProblem::Conflict).then_some("Overwrite Their Changes"))
            }
            Self::ReplaceFile { .. } | Self::ReplaceInExport(_) => ("Replace", None),
            Self::Salvage { .. } => ("Salvage", None),
            Self::QuitAfterWarnings { .. } => ("Quit", None),
            Self::Failed(_) => ("OK", None),
        }
    }

    fn answer(self, answer: Answer, cx: &mut EditorContext) {
        match (self, answer) {
            (Self::UnsavedChanges { then, .. }, Answer::Usual) => {
                cx.document.defer(Deferred::Save { target: SaveTarget::Project, then: Some(then) });
            }
            (Self::UnsavedChanges { then, .. }, Answer::Other) => {
                cx.document.set_discardable(true);
                cx.close_document(then);
            }
            (Self::NotSaved { then, .. }, Answer::Usual) => files::save_as(cx, then),
            (Self::NotSaved { error, then }, Answer::Other) => {
                cx.document.defer(Deferred::Save { target: SaveTarget::File(error.path, Existing::Replace), then });
            }
            (Self::ReplaceFile { path, purpose }, _) => files::use_file(cx, purpose, path),
            (Self::ReplaceInExport(BlockedExport { world, mut request, .. }), _) => {
                request.choice.options.force = true;
                files::export(cx, world, request);
            }
            (Self::Salvage { path, .. }, _) => files::salvage(cx, path),
            (Self::QuitAfterWarnings { .. }, _) => cx.close_document(Destination::Quit),
            (Self::Failed(_), _) => {}
        }
    }
}

impl EditorContext<'_> {
    /// A document that was waiting to close stays open, so that the question is seen.
    pub fn ask(&mut self, question: Question) {
        self.document.cancel_close();
        self.dialogs.open(QuestionDialog { title: question.title(), question: Some(question) });
    }
}

struct QuestionDialog {
    title: &'static str,
    /// `None` once it is answered.
    question: Option<Question>,
}

impl Dialog for QuestionDialog {
    fn title(&self) -> &str {
        self.title
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        let Some(question) = self.question.take() else { return Outcome::Close };
        ui.add(egui::Label::new(question.text()).wrap().selectable(true));
        footer(ui, |ui| {
            let (usual_label, other_label) = question.labels();
            let usual = widgets::primary_button(ui, true, usual_label);
            let other = other_label.is_some_and(|label| secondary_button(ui, label).clicked());
            let cancel = (!matches!(question, Question::Failed(_))).then(|| secondary_button(ui, "Cancel"));
            // A question can come up while the user types, and a stray Enter must not replace their files.
            let replaces_files = matches!(question, Question::ReplaceFile { .. } | Question::ReplaceInExport(_));
            let focused = cancel.as_ref().filter(|_| replaces_files).unwrap_or(&usual);
            if ui.memory(|memory| memory.focused().is_none()) {
                focused.request_focus();
            }
            if usual.clicked() {
                question.answer(Answer::Usual, cx);
            } else if other {
                question.answer(Answer::Other, cx);
            } else if !cancel.is_some_and(|button| button.clicked()) {
                self.question = Some(question);
                return Outcome::Stay;
            }
            Outcome::Close
        })
    }
}
