//! The editor's state, and the order of things in one frame.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock, Weak};

use eframe::egui;

use super::background::POLL;
use super::context::JobResult;
use super::dialogs::{self, Dialog, RecoveryDialog, StartScreen};
use super::document::{Document, Work};
use super::messages::{Level, Messages};
use super::panels::{self, Activity};
use super::picker::FilePicker;
use super::previews::Thumbnails;
use super::tools::ToolState;
use super::ui::theme;
use super::viewport::Viewport;
use super::{Command, EditorContext, LaunchOptions, Preferences, Request};
use crate::project::{Orphan, Project, ProjectError, Recovery};
use crate::render::{Camera, Gpu, Quality, RenderError};
use crate::task::Task;
use crate::world::{Terrain, World};

pub(super) struct Saving {
    pub task: Task<Result<Project, ProjectError>>,
    pub then: Vec<Request>,
}

pub(super) struct Job {
    pub label: &'static str,
    pub task: Task<JobResult>,
    /// The dialog that started it, which comes back as it was left if the job fails.
    pub origin: Option<Box<dyn Dialog>>,
}

pub struct Editor {
    pub(super) context: egui::Context,
    pub(super) launch: LaunchOptions,
    pub(super) preferences: Preferences,
    /// The preferences as they are on disk.
    stored_preferences: Preferences,
    pub(super) document: Document,
    pub(super) tools: ToolState,
    pub(super) viewport: Viewport,
    thumbnails: Thumbnails,
    pub(super) messages: Messages,
    /// The last is in front.
    pub(super) dialogs: Vec<Box<dyn Dialog>>,
    pub(super) picker: FilePicker,
    pub(super) requests: Vec<Request>,
    /// The dialog that was just confirmed, until its requests are carried out.
    pub(super) confirmed: Option<Box<dyn Dialog>>,
    pub(super) jobs: Vec<Job>,
    pub(super) saving: Option<Saving>,
    pub(super) recovery: Option<Recovery>,
    /// The world that recovery was last told of, and whether it was unsaved.
    pub(super) recorded: (Weak<World>, bool),
    /// The world whose unsaved changes the user chose not to keep.
    pub(super) given_up: Weak<World>,
    pub(super) may_close: bool,
    device_lost: Arc<OnceLock<String>>,
    title: String,
}

impl Editor {
    pub fn new(
        creation: &eframe::CreationContext,
        launch: LaunchOptions,
        file: Option<PathBuf>,
    ) -> Result<Self, RenderError> {
        let state = creation.wgpu_render_state.clone().ok_or(RenderError::NoAdapter)?;
        let (gpu, context) =
            (Gpu::new(&state.adapter, state.device.clone(), state.queue.clone())?, creation.egui_ctx.clone());
        let device_lost = Arc::new(OnceLock::new());
        let (reason, waker) = (Arc::clone(&device_lost), context.clone());
        gpu.device.set_device_lost_callback(move |_, message| {
            reason.get_or_init(|| message);
            waker.request_repaint();
        });

        let stored_preferences = Preferences::load(&launch.home);
        let mut preferences = stored_preferences.clone();
        if preferences.quality.is_none() {
            let quality = *preferences.quality.insert(Quality::for_adapter(&gpu.adapter));
            preferences.toggles.wind = quality != Quality::Low;
        }
        theme::install(&context);
        context.options_mut(|options| options.zoom_with_keyboard = false);
        context.set_zoom_factor(preferences.window.zoom.clamp(0.5, 3.0));

        let recovery_folder = launch.home.join("recovery");
        let orphans = Orphan::find(&recovery_folder);
        let greeting =
            (launch.start_screen && file.is_none() && orphans.is_empty()).then(|| Request::dialog(StartScreen::new()));
        let mut requests: Vec<Request> = file.map(Request::Take).into_iter().chain(greeting).collect();
        requests.extend((!orphans.is_empty()).then(|| Request::dialog(RecoveryDialog::new(orphans))));
        let recovery = Recovery::start(&recovery_folder).map_err(|error| {
            let text = format!("there is no crash recovery: cannot write to {} ({error})", recovery_folder.display());
            requests.push(Request::Message(Level::Error, text));
        });

        let world = Arc::new(World::new(Terrain::default()));
        Ok(Self {
            tools: ToolState::new(&world),
            viewport: Viewport::new(&context, state, gpu),
            document: Document::new(world, None, true),
            picker: FilePicker::new(launch.system_dialogs),
            recovery: recovery.ok(),
            thumbnails: Thumbnails::default(),
            messages: Messages::default(),
            dialogs: Vec::new(),
            confirmed: None,
            jobs: Vec::new(),
            saving: None,
            recorded: (Weak::new(), false),
            given_up: Weak::new(),
            may_close: false,
            title: String::new(),
            context,
            launch,
            preferences,
            stored_preferences,
            requests,
            device_lost,
        })
    }

    /// As it is shown, with any gesture in progress.
    pub fn world(&self) -> &Arc<World> {
        self.document.world()
    }

    pub fn title(&self) -> &str {
        &self.title
    }

    /// Newest first.
    pub fn messages(&self) -> impl Iterator<Item = &str> {
        self.messages.texts()
    }

    pub fn camera(&self) -> Camera {
        self.viewport.camera()
    }

    /// Where a point of the world is in the window; `None` behind the camera.
    pub fn screen_position(&self, point: glam::Vec3) -> Option<egui::Pos2> {
        self.viewport.projection().position_of(point)
    }

    /// Whether an edit, a save or another job has yet to finish.
    pub fn is_busy(&self) -> bool {
        !self.document.is_idle() || !self.jobs.is_empty() || self.saving.is_some() || !self.requests.is_empty()
    }

    /// Lends out the cx, beside the parts of the editor that draw on it.
    pub(super) fn with_context<T>(
        &mut self,
        act: impl FnOnce(&mut EditorContext, &mut Viewport, &mut Vec<Box<dyn Dialog>>) -> T,
    ) -> T {
        let Self { document, tools, preferences, thumbnails, requests, .. } = self;
        act(
            &mut EditorContext {
                world: document.world(),
                camera_mode: self.viewport.controller.camera_mode(),
                document,
                tools,
                preferences,
                thumbnails,
                requests,
            },
            &mut self.viewport,
            &mut self.dialogs,
        )
    }

    fn take_input(&mut self) {
        let context = self.context.clone();
        if context.input(|input| input.viewport().close_requested()) && !self.may_close {
            context.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            self.requests.push(Request::Command(Command::Quit));
        }
        if self.dialogs.is_empty() && !self.picker.is_waiting() {
            let dropped = context.input(|input| input.raw.dropped_files.clone());
            self.requests.extend(dropped.iter().map(|file| Request::Take(file.path().to_owned())));
            let (typing, flying) = (context.text_edit_focused(), context.input(|input| input.pointer.secondary_down()));
            if !flying {
                self.requests.extend(
                    context.input_mut(|input| Command::pressed(input, typing)).into_iter().map(Request::Command),
                );
            }
        }
    }

    fn show(&mut self, ui: &mut egui::Ui) {
        let edit = self.document.running().map(|(label, task)| Activity::of(label, task));
        let save = self.saving.as_ref().map(|saving| Activity::of("Saving", &saving.task));
        let activities: Vec<Activity> =
            self.jobs.iter().map(|job| Activity::of(job.label, &job.task)).chain(edit).chain(save).collect();
        let is_modal = !self.dialogs.is_empty() || self.picker.is_waiting();

        let messages = std::mem::take(&mut self.messages);
        self.with_context(|cx, viewport, _| {
            panels::show(ui, cx, viewport, &activities, &messages);
            viewport.interact(ui, cx, is_modal);
        });
        self.messages = messages;
        // Edits are applied between reading the pointer and drawing, so that they show in this very frame.
        self.dispatch();
        let confirmed = self.with_context(|cx, viewport, dialogs| {
            viewport.paint(ui, cx);
            dialogs::show(ui.ctx(), dialogs, cx)
        });
        self.confirmed = confirmed.or(self.confirmed.take());
        self.messages.show_recent(ui.ctx(), self.viewport.projection().rect);
        if self.picker.is_waiting() {
            egui::Modal::new(egui::Id::unique("picking"))
                .show(ui.ctx(), |ui| ui.label("Choose in the file dialog to go on."));
        }
    }

    fn keep_title(&mut self) {
        let title = format!("{}{} - Sward", self.document.name(), if self.document.is_unsaved() { "*" } else { "" });
        if title != self.title {
            self.context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    pub(super) fn keep_recovery(&mut self) {
        let Some(recovery) = &self.recovery else { return };
        let (world, unsaved) = (self.document.history().world(), self.document.is_unsaved());
        if !std::ptr::eq(self.recorded.0.as_ptr(), Arc::as_ptr(world)) || self.recorded.1 != unsaved {
            recovery.record(world, self.document.project.as_ref(), unsaved);
            self.recorded = (Arc::downgrade(world), unsaved);
        }
        if let Some(failure) = recovery.take_failure() {
            self.messages.push(
                &self.context,
                Level::Error,
                &format!("crash recovery is failing, so save often: {failure}"),
            );
        }
    }

    fn keep_preferences(&mut self) {
        let (viewport, zoom) = (self.context.input(|input| input.viewport().clone()), self.context.zoom_factor());
        let window = &mut self.preferences.window;
        (window.maximised, window.zoom) = (viewport.maximized == Some(true), zoom);
        if !window.maximised {
            window.size = (self.context.content_rect().size() * zoom).round().into();
        }
        if self.preferences != self.stored_preferences && !self.context.input(|input| input.pointer.any_down()) {
            self.stored_preferences = self.preferences.clone();
            if let Err(error) = self.preferences.store(&self.launch.home) {
                let text = format!("cannot keep preferences in {}: {error}", self.launch.home.display());
                self.messages.push(&self.context, Level::Warning, &text);
            }
        }
    }

    /// Nothing can be drawn any more, not even a question, so the work goes to recovery and the editor ends.
    fn leave_after_device_loss(&mut self) {
        self.document.push(Work::Commit);
        while !self.document.is_idle() {
            self.document.pump();
        }
        self.keep_recovery();
        if self.recovery.take().is_some() {
            let reason = self.device_lost.get().map_or("", String::as_str);
            eprintln!(
                "error: the graphics device was lost ({reason}). Start Sward again, and it will offer your unsaved work back"
            );
        }
        self.may_close = true;
        self.context.send_viewport_cmd(egui::ViewportCommand::Close);
    }
}

impl eframe::App for Editor {
    /// Runs even while the window is hidden, so that saves finish and recovery keeps up.
    fn logic(&mut self, _: &egui::Context, _: &mut eframe::Frame) {
        if self.device_lost.get().is_some() {
            return self.leave_after_device_loss();
        }
        self.take_input();
        self.dispatch();
    }

    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        if self.device_lost.get().is_some() {
            return;
        }
        ui.ctx().set_theme(if self.preferences.toggles.light_theme { egui::Theme::Light } else { egui::Theme::Dark });
        self.show(ui);
        if !ui.input(|input| input.pointer.any_down()) && !self.viewport.is_in_gesture() {
            self.document.push(Work::Commit);
        }
        self.dispatch();
        self.keep_title();
        self.keep_preferences();
        if !self.document.is_idle() {
            ui.ctx().request_repaint();
        } else if self.is_busy() {
            ui.ctx().request_repaint_after(POLL);
        }
    }

    fn on_exit(&mut self) {
        if let Some(recovery) = self.recovery.take().filter(|_| self.may_close) {
            recovery.discard();
        }
    }
}
