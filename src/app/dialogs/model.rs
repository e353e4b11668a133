//! Adds a mesh to the scene's library, or replaces one.

use std::path::Path;
use std::sync::Arc;

use eframe::egui::Ui;

use super::mesh_form::MeshForm;
use super::{Dialog, Outcome, beside_preview, confirm, starters};
use crate::app::EditorContext;
use crate::edit::SceneEdit;
use crate::starter::StarterPlant;
use crate::world::{Mesh, ModelId, PlantArt, unused_name_among};

pub struct ModelDialog {
    /// The library mesh that is being replaced.
    replacing: Option<ModelId>,
    mesh: MeshForm,
}

impl ModelDialog {
    pub fn new(replacing: Option<ModelId>) -> Self {
        Self { replacing, mesh: MeshForm::new(None) }
    }

    pub fn of_file(path: &Path) -> Self {
        Self { replacing: None, mesh: MeshForm::new(Some(path)) }
    }

    fn put(&self, cx: &mut EditorContext, wanted: &str, mesh: Arc<Mesh>) {
        cx.edit(match self.replacing.and_then(|id| cx.world.scene.model(id)) {
            Some(old) => SceneEdit::SetModel {
                model: old.id,
                name: old.name.clone(),
                mesh,
                godot_scene: old.godot_scene.clone(),
            },
            None => SceneEdit::AddModel {
                name: unused_name_among(&cx.world.scene.library, wanted),
                mesh,
                godot_scene: None,
            },
        });
    }
}

impl Dialog for ModelDialog {
    fn title(&self) -> &str {
        if self.replacing.is_some() { "Replace Library Mesh" } else { "Add a Mesh to the Library" }
    }

    fn width(&self) -> f32 {
        760.0
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        use StarterPlant::{Boulder, Broadleaf, Bush, Conifer, Fern, Rock};
        let mut mesh = None;
        beside_preview(ui, |ui, preview| mesh = self.mesh.show(ui, preview, cx));
        let starter = self
            .mesh
            .file
            .path()
            .is_none()
            .then(|| starters::plants(ui, cx, &[Conifer, Broadleaf, Bush, Fern, Rock, Boulder]))
            .flatten();
        if let Some((name, PlantArt::Mesh(mesh))) = starter.map(|plant| (plant.label(), plant.art())) {
            self.put(cx, name, mesh);
            return Outcome::Close;
        }
        confirm(ui, "OK", mesh.zip(self.mesh.file.stem()), |(mesh, name)| self.put(cx, &name, mesh))
    }
}
