//! What the editor has to tell the user: shown for a while over the viewport, and kept in a log.

use std::collections::VecDeque;

use eframe::egui::{self, Color32, RichText, Ui};

use super::ui::icons::Icon;
use super::ui::{theme, widgets};

const KEPT: usize = 500;
const SHOWN: usize = 4;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Info,
    Warning,
    Error,
}

impl Level {
    fn colour(self, ui: &Ui) -> Color32 {
        match self {
            Self::Info => theme::accent(ui),
            Self::Warning => ui.visuals().warn_fg_color,
            Self::Error => ui.visuals().error_fg_color,
        }
    }

    fn seconds_shown(self) -> f64 {
        if self == Self::Info { 4.0 } else { 15.0 }
    }
}

struct Message {
    level: Level,
    text: String,
    /// How often it has come, with no other between.
    times: u32,
    /// On egui's clock.
    shown_until: f64,
}

#[derive(Default)]
pub struct Messages(VecDeque<Message>);

impl Messages {
    pub fn push(&mut self, context: &egui::Context, level: Level, text: &str) {
        self.keep(level, text, context.input(|input| input.time) + level.seconds_shown());
    }

    /// For the log alone: an error that a dialog shows.
    pub fn log_error(&mut self, text: &str) {
        self.keep(Level::Error, text, 0.0);
    }

    fn keep(&mut self, level: Level, text: &str, shown_until: f64) {
        let text = widgets::sentence(text);
        let times = 1 + self.0.pop_front_if(|last| last.text == text).map_or(0, |last| last.times);
        self.0.push_front(Message { level, text, times, shown_until });
        self.0.truncate(KEPT);
    }

    /// Newest first.
    pub fn texts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().map(|message| message.text.as_str())
    }

    pub fn show_recent(&mut self, context: &egui::Context, viewport: egui::Rect) {
        let now = context.input(|input| input.time);
        let recent: Vec<&mut Message> =
            self.0.iter_mut().filter(|message| message.shown_until > now).take(SHOWN).collect();
        let Some(first_to_go) = recent.iter().map(|message| message.shown_until).min_by(f64::total_cmp) else { return };
        context.request_repaint_after_secs((first_to_go - now) as f32);
        let area = egui::Area::new(egui::Id::unique("messages")).pivot(egui::Align2::LEFT_BOTTOM);
        area.fixed_pos(viewport.left_bottom() + egui::vec2(12.0, -12.0)).show(context, |ui| {
            ui.set_max_width((viewport.width() - 24.0).min(520.0));
            for message in recent.into_iter().rev() {
                egui::Frame::popup(ui.style()).inner_margin(egui::vec2(10.0, 6.0)).show(ui, |ui| {
                    ui.horizontal_top(|ui| {
                        if widgets::icon_button(ui, Icon::Cross, "Dismiss").clicked() {
                            message.shown_until = now;
                        }
                        message.show(ui);
                    });
                });
            }
        });
    }

    pub fn show_log(&self, ui: &mut Ui) {
        if self.0.is_empty() {
            ui.weak("Warnings, errors, saves and exports are listed here.");
        }
        for message in &self.0 {
            ui.horizontal_top(|ui| message.show(ui));
        }
    }
}

impl Message {
    fn show(&self, ui: &mut Ui) {
        let icon = if self.level == Level::Info { Icon::Tick } else { Icon::Warning };
        let (_, rect) = ui.allocate_space(egui::vec2(16.0, widgets::ROW_HEIGHT));
        icon.paint(ui.painter(), rect, self.level.colour(ui));
        ui.vertical(|ui| {
            ui.add_space(4.0);
            let text = if self.times > 1 { format!("{} ({} times)", self.text, self.times) } else { self.text.clone() };
            ui.add(egui::Label::new(RichText::new(text)).wrap().selectable(true));
        });
    }
}
