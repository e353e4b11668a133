//! Carries out requests.

use std::path::PathBuf;
use std::sync::{Arc, Weak};

use eframe::egui;

use super::dialogs::Question;
use super::document::Document;
use super::editor::{Job, Saving};
use super::files::{self, Opened};
use super::messages::Level;
use super::picker::Purpose;
use super::tools::ToolState;
use super::ui::widgets::sentence;
use super::{Command, Editor, Request, perform};
use crate::project::{Existing, Problem, Project, ProjectError};
use crate::task::Task;

impl Editor {
    /// Collects finished work, and carries out every request that need not wait.
    pub(super) fn dispatch(&mut self) {
        self.collect_finished();
        let mut waiting = Vec::new();
        while !self.requests.is_empty() {
            for request in std::mem::take(&mut self.requests) {
                if self.must_wait(&request) { waiting.push(request) } else { self.carry_out(request) }
            }
        }
        self.requests = waiting;
        self.confirmed.take_if(|_| self.requests.is_empty());

        let before = Arc::clone(self.document.world());
        for refusal in self.document.pump() {
            self.messages.push(&self.context, Level::Error, &refusal);
        }
        if !Arc::ptr_eq(&before, self.document.world()) {
            self.tools.follow(&before, self.document.world());
            self.context.request_repaint();
        }
        self.keep_recovery();
    }

    /// Whatever takes the whole world waits for the edits and the save that came before it.
    fn must_wait(&self, request: &Request) -> bool {
        let takes_the_world =
            matches!(request, Request::Save { .. } | Request::Guard(_) | Request::Command(Command::ExportAgain));
        takes_the_world && (!self.document.is_settled() || self.saving.is_some())
    }

    fn collect_finished(&mut self) {
        self.requests.extend(self.picker.poll());
        self.jobs.retain_mut(|Job { label, task, origin }| {
            let Some(result) = task.poll() else { return true };
            self.requests.extend(match result {
                Err(_) if task.progress().check().is_err() => {
                    vec![Request::info(format!("{label} was cancelled, and nothing has changed"))]
                }
                Err(error) => {
                    let text = sentence(&format!("{error:#}"));
                    self.messages.log_error(&text);
                    self.dialogs.extend(origin.take());
                    vec![Request::dialog(Question::new("That Did Not Work", text))]
                }
                // A job that was cancelled too late to stop still reports, but changes nothing in the editor.
                Ok(requests) => requests
                    .into_iter()
                    .filter(|request| task.progress().check().is_ok() || matches!(request, Request::Message(..)))
                    .collect(),
            });
            false
        });
        if let Some(result) = self.saving.as_ref().and_then(|saving| saving.task.poll()) {
            let then = self.saving.take().map(|saving| saving.then).unwrap_or_default();
            self.finish_save(result, then);
        }
    }

    fn carry_out(&mut self, request: Request) {
        self.context.request_repaint();
        match request {
            Request::Command(command) => {
                let context = self.context.clone();
                self.with_context(|cx, viewport, _| perform::run(command, &context, cx, viewport));
            }
            Request::Work(work) => self.document.push(work),
            Request::Dialog(dialog) => self.dialogs.push(dialog),
            Request::Message(level, text) => self.messages.push(&self.context, level, &text),
            Request::Pick(query, then) => {
                let remembering = |picked: super::picker::Picked| {
                    [Request::RememberFolder(picked.path.clone())].into_iter().chain(then(picked)).collect()
                };
                let folder = match query.purpose {
                    Purpose::Open => self.preferences.start_folder(),
                    _ => self.with_context(|cx, _, _| cx.home_folder()),
                };
                self.requests.extend(self.picker.ask(&self.context, query, folder, Box::new(remembering)));
            }
            Request::RememberFolder(path) => self.preferences.remember_folder_of(&path),
            Request::Job(label, work) => {
                self.jobs.push(Job { label, task: Task::spawn(work), origin: self.confirmed.take() })
            }
            Request::Bench(change) => change(&mut self.tools),
            Request::Take(path) => {
                let taken = self.with_context(|cx, _, _| files::take(path, cx));
                self.requests.push(taken.unwrap_or_else(|error| Request::Message(Level::Error, format!("{error:#}"))));
            }
            Request::Save { path, then } => self.save(path, then),
            Request::Guard(then) => self.guard(then),
            Request::GiveUpChanges => self.given_up = Arc::downgrade(self.document.world()),
            Request::Install(opened) => self.install(opened),
            Request::Close => {
                self.may_close = true;
                self.context.send_viewport_cmd(egui::ViewportCommand::Close);
            }
        }
    }

    fn guard(&mut self, then: Vec<Request>) {
        if !self.document.is_unsaved() || std::ptr::eq(self.given_up.as_ptr(), Arc::as_ptr(self.document.world())) {
            return self.requests.extend(then);
        }
        let question = Question::new("Unsaved Changes", format!("Save the changes to {}?", self.document.name()))
            // Guarded again, in case more is painted while the save runs.
            .answer_with("Save", |then| vec![Request::Save { path: None, then: vec![Request::Guard(then)] }])
            .answer_with("Don't Save", |then| [Request::GiveUpChanges].into_iter().chain(then).collect());
        self.dialogs.push(Box::new(question.leading_to(then)));
    }

    fn save(&mut self, path: Option<(PathBuf, Existing)>, then: Vec<Request>) {
        let world = Arc::clone(self.document.world());
        let task = match (path, self.document.project.clone()) {
            (Some((path, existing)), _) => {
                Task::spawn(move |progress| Project::create(&path, &world, existing, progress))
            }
            (None, Some(mut project)) => Task::spawn(move |progress| project.save(&world, progress).map(|()| project)),
            (None, None) => return self.requests.push(files::save_as(&self.document.name(), then)),
        };
        self.saving = Some(Saving { task, then });
    }

    fn finish_save(&mut self, result: Result<Project, ProjectError>, then: Vec<Request>) {
        let error = match result {
            Ok(project) => {
                self.preferences.remember_project(project.path());
                self.requests.push(Request::info(format!("Saved {}", project.path().display())));
                (self.document.project, self.recorded.0) = (Some(project), Weak::new());
                return self.requests.extend(then);
            }
            Err(error) => error,
        };
        if !matches!(error.problem, Problem::Cancelled(_)) {
            self.messages.log_error(&error.to_string());
        }
        let (name, text) =
            (self.document.name(), format!("{}\n\nYour work is still open.", sentence(&error.to_string())));
        let question =
            Question::new("Not Saved", text).answer_with("Save As…", move |then| vec![files::save_as(&name, then)]);
        self.requests.push(match error.problem {
            Problem::Cancelled(_) => Request::info("Saving was cancelled, and the file is as it was"),
            Problem::Conflict => {
                let overwrite = |then| vec![Request::Save { path: Some((error.path, Existing::Replace)), then }];
                Request::dialog(question.answer_with("Overwrite Their Changes", overwrite).leading_to(then))
            }
            _ => Request::dialog(question.leading_to(then)),
        });
    }

    fn install(&mut self, Opened { world, project, is_effortless, orphan }: Opened) {
        project.iter().for_each(|project| self.preferences.remember_project(project.path()));
        self.preferences.exports.remove("");
        self.tools = ToolState::new(&world);
        self.viewport.reset();
        world.environment.viewpoints.iter().take(1).for_each(|first| self.viewport.controller.go_to(first));
        let old = std::mem::replace(&mut self.document, Document::new(world, project, is_effortless));
        // Freeing a large world and its history takes longer than a frame.
        std::thread::spawn(move || drop(old));
        self.keep_recovery();
        self.recovery.iter().zip(orphan).for_each(|(recovery, orphan)| recovery.supersede(orphan));
    }
}
