//! The native window's title, and its closing.

use eframe::egui::{self, ViewportCommand};

use super::document::Document;

#[derive(Default)]
pub struct Window {
    title: String,
    is_close_requested: bool,
    is_closing: bool,
}

impl Window {
    pub fn title(&self) -> &str {
        &self.title
    }

    pub fn update_title(&mut self, egui: &egui::Context, document: &Document) {
        let title = format!("{}{} - Sward", document.name(), if document.is_unsaved() { "*" } else { "" });
        if title != self.title {
            egui.send_viewport_cmd(ViewportCommand::Title(title.clone()));
            self.title = title;
        }
    }

    pub fn is_closing(&self) -> bool {
        self.is_closing
    }

    pub fn close(&mut self, egui: &egui::Context) {
        self.is_closing = true;
        egui.send_viewport_cmd(ViewportCommand::Close);
    }

    /// Keeps the window open when the user asks to close it, and returns whether they did.
    pub fn intercept_close(&mut self, egui: &egui::Context) -> bool {
        let is_asked = !self.is_closing && egui.input(|input| input.viewport().close_requested());
        if is_asked {
            egui.send_viewport_cmd(ViewportCommand::CancelClose);
            // A minimised window is not drawn, so it could neither take typed text nor ask about saving.
            egui.send_viewport_cmd(ViewportCommand::Minimized(false));
            self.is_close_requested = true;
        }
        is_asked
    }

    pub fn take_close_request(&mut self) -> bool {
        std::mem::take(&mut self.is_close_requested)
    }
}
