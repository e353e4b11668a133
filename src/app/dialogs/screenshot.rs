//! Saves what the viewport shows, at another size.

use eframe::egui::Ui;
use glam::UVec2;

use super::{Dialog, Outcome, confirm};
use crate::app::document::{OutputFile, ScreenshotSettings};
use crate::app::picker::FileUse;
use crate::app::ui::fields;
use crate::app::{EditorContext, files, viewport};
use crate::render::{Quality, RenderOptions};
use crate::world::limits::{self, Limit};

const DEFAULT_SIZE: UVec2 = UVec2::new(1920, 1080);

pub struct ScreenshotDialog(ScreenshotSettings);

impl ScreenshotDialog {
    pub fn open(cx: &mut EditorContext) {
        let options = RenderOptions { quality: Quality::High, wind_seconds: None, ..viewport::render_options(cx) };
        cx.dialogs.open(Self(ScreenshotSettings { camera: cx.viewport.camera(), options, size: DEFAULT_SIZE }));
    }
}

impl Dialog for ScreenshotDialog {
    fn title(&self) -> &str {
        "Screenshot"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        let settings = &mut self.0;
        let limit = Limit { max: cx.viewport.gpu().max_side() as f32, unit: " pixels", ..limits::PICTURE_SIDE };
        fields::numbers(ui, "Size", ["X", "Y"], settings.size.as_mut(), limit);
        fields::choice(
            ui,
            "Quality",
            &mut settings.options.quality,
            &Quality::ALL.map(|quality| (quality, quality.label())),
        );
        confirm(ui, "Save…", Some(*settings), |settings| {
            files::pick(cx, FileUse::Write(OutputFile::Screenshot(settings)))
        })
    }
}
