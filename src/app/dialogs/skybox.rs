//! Chooses the six pictures of a skybox, or replaces some of them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{Ui, vec2};

use super::{Dialog, Outcome, confirm, preview_frame};
use crate::app::EditorContext;
use crate::app::document::{JobKind, JobOutput};
use crate::app::picker::FileQuery;
use crate::app::ui::file_field::FileField;
use crate::app::ui::{fields, widgets};
use crate::import::{self, PICTURE_EXTENSIONS};
use crate::world::SKYBOX_FACES;

#[derive(Default)]
pub struct SkyboxDialog([FileField; 6]);

impl SkyboxDialog {
    /// Fills the empty fields with the files that are named like `path`, but for their own face.
    fn fill_from(&mut self, path: &Path, face: &str) {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let Some((before, after)) = name.rsplit_once(face) else { return };
        for (field, other) in self.0.iter_mut().zip(SKYBOX_FACES).filter(|(field, _)| field.path().is_none()) {
            let sibling = import::resolve(path.parent().unwrap_or(path), &format!("{before}{other}{after}"));
            if sibling.is_file() {
                *field = FileField::new(Some(&sibling));
            }
        }
    }
}

impl Dialog for SkyboxDialog {
    fn title(&self) -> &str {
        "Skybox"
    }

    fn width(&self) -> f32 {
        600.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        let current = &cx.world.environment.skybox;
        ui.horizontal(|ui| {
            let side = fields::share(ui, SKYBOX_FACES.len());
            for picture in current.iter().flatten() {
                let frame = preview_frame(ui, vec2(side, side), "").rect;
                if let Some(face) = &cx.thumbnails.of_picture(ui.ctx(), picture) {
                    widgets::picture(ui, frame, face, 0, 1);
                }
            }
        });
        for (index, face) in SKYBOX_FACES.into_iter().enumerate() {
            let before = self.0[index].path();
            let query = FileQuery::open("Choose a Picture", PICTURE_EXTENSIONS);
            self.0[index].show(ui, cx, &widgets::capitalised(face), query);
            if let Some(path) = self.0[index].path().filter(|path| Some(path) != before.as_ref() && path.is_file()) {
                self.fill_from(&path, face);
            }
        }
        let needed = if current.is_some() { "An empty field keeps its picture" } else { "All six are needed" };
        widgets::note(ui, &format!("{needed}. Each is as it is seen from inside, and north is towards -Z."));

        let paths: Vec<Option<PathBuf>> = self.0.iter().map(FileField::path).collect();
        let is_enough = paths.iter().flatten().count() >= if current.is_some() { 1 } else { paths.len() };
        confirm(ui, "OK", is_enough.then_some(paths), |paths| {
            cx.start_job(JobKind::ReadPicture, move |_| {
                let mut faces = Vec::new();
                for path in paths {
                    faces.push(path.as_deref().map(import::read_picture).transpose()?.map(Arc::new));
                }
                Ok(JobOutput::SkyboxFaces(faces))
            });
        })
        .submitting(JobKind::ReadPicture)
    }
}
