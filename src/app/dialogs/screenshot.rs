//! Saves what the viewport shows, at another size.

use std::sync::Arc;

use eframe::egui::Ui;

use super::{Dialog, Outcome, confirm};
use crate::app::picker::FileQuery;
use crate::app::ui::fields;
use crate::app::{EditorContext, Request, files};
use crate::export;
use crate::render::{Camera, Gpu, Options, Quality, Renderer};
use crate::world::limits::{self, Limit};

pub struct ScreenshotDialog {
    pub gpu: Gpu,
    pub camera: Camera,
    pub options: Options,
    pub size: [u32; 2],
}

impl Dialog for ScreenshotDialog {
    fn title(&self) -> &str {
        "Screenshot"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        let limit = Limit { max: self.gpu.max_side() as f32, unit: " pixels", ..limits::PICTURE_SIDE };
        fields::numbers(ui, "Size", ["X", "Y"], &mut self.size, limit);
        fields::choice(
            ui,
            "Quality",
            &mut self.options.quality,
            &Quality::ALL.map(|quality| (quality, quality.label())),
        );
        confirm(ui, "Save…", Some(Arc::clone(cx.world)), |world| {
            let Self { ref gpu, camera, options, size } = *self;
            let gpu = gpu.clone();
            cx.request(files::ask_where_to_write(
                FileQuery::save("Save Screenshot", &cx.document.name(), &["png"]),
                move |path| {
                    Request::job("Rendering", move |_| {
                        let mut renderer = Renderer::new(gpu);
                        renderer.render(&world, &camera, size.into(), &options);
                        files::write(&path, &export::png(&renderer.read_back()?)?)?;
                        Ok(vec![Request::info(format!("Saved {}", path.display()))])
                    })
                },
            ));
        })
    }
}
