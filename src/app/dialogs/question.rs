//! A message with a few answers.

use eframe::egui::{self, Ui};

use super::{Dialog, Outcome, footer, plain_button};
use crate::app::ui::widgets;
use crate::app::{EditorContext, Request};

/// Makes an answer's requests from those that the question stands in the way of.
type Answer = Box<dyn FnOnce(Vec<Request>) -> Vec<Request> + Send>;

pub struct Question {
    title: &'static str,
    text: String,
    /// The first is the usual one.
    answers: Vec<(&'static str, Answer)>,
    leads_to: Vec<Request>,
}

impl Question {
    pub fn new(title: &'static str, text: String) -> Self {
        Self { title, text, answers: Vec::new(), leads_to: Vec::new() }
    }

    pub fn answer(self, label: &'static str, requests: Vec<Request>) -> Self {
        self.answer_with(label, |_| requests)
    }

    pub fn answer_with(
        mut self,
        label: &'static str,
        answer: impl FnOnce(Vec<Request>) -> Vec<Request> + Send + 'static,
    ) -> Self {
        self.answers.push((label, Box::new(answer)));
        self
    }

    pub fn leading_to(self, leads_to: Vec<Request>) -> Self {
        Self { leads_to, ..self }
    }
}

impl Dialog for Question {
    fn title(&self) -> &str {
        self.title
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        ui.add(egui::Label::new(&self.text).wrap().selectable(true));
        footer(ui, |ui| {
            let usual = widgets::primary_button(ui, true, self.answers.first().map_or("OK", |answer| answer.0));
            if ui.memory(|memory| memory.focused().is_none()) {
                usual.request_focus();
            }
            let mut clicked = vec![usual.clicked()];
            clicked.extend(self.answers.iter().skip(1).map(|(label, _)| plain_button(ui, label)));
            clicked.push(!self.answers.is_empty() && plain_button(ui, "Cancel"));
            let Some(index) = clicked.iter().position(|&clicked| clicked) else { return Outcome::Stay };
            if index < self.answers.len() {
                cx.requests.extend(self.answers.swap_remove(index).1(std::mem::take(&mut self.leads_to)));
            }
            Outcome::Close
        })
    }
}
