//! The dialogs that bring in a ground texture, a library mesh or a skybox.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::Ui;

use super::mesh_form::MeshForm;
use super::{Dialog, Flow, beside_preview, confirm, starters};
use crate::app::picker::FileQuery;
use crate::app::ui::fields::FileField;
use crate::app::ui::widgets;
use crate::app::{Desk, Request};
use crate::edit::{Edit, GroundEdit, SceneEdit, ground_named, model_index};
use crate::import::{self, PICTURE_EXTENSIONS};
use crate::starter::StarterPlant;
use crate::world::{Art, GroundSettings, Mesh, unused_name};

fn stem(path: &Path) -> String {
    path.file_stem().unwrap_or_default().to_string_lossy().into_owned()
}

#[derive(Default)]
pub struct GroundDialog(FileField);

impl Dialog for GroundDialog {
    fn title(&self) -> &str {
        "New Ground Layer"
    }

    fn width(&self) -> f32 {
        600.0
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Flow {
        let world = desk.world;
        let unused = |wanted: &str| unused_name(wanted, |name| ground_named(world, name).is_ok());
        self.0.show(ui, desk, "Texture", FileQuery::open("Choose a Texture", PICTURE_EXTENSIONS));
        if let Some(ground) = starters::grounds(ui, desk) {
            let settings = GroundSettings { name: unused(ground.label()), ..ground.settings() };
            starters::add(desk, move || ground.add_with(settings));
            return Flow::Close;
        }
        confirm(ui, "OK", self.0.path(), |path| {
            let settings = Box::new(GroundSettings { name: unused(&stem(&path)), ..GroundSettings::default() });
            desk.request(Request::job("Reading", move |_| {
                let texture = Arc::new(import::read_picture(&path)?);
                Ok(vec![Request::edit(Edit::Ground(GroundEdit::Add { texture, normal_map: None, settings }))])
            }));
        })
    }
}

pub struct ModelDialog {
    /// The library mesh that is being replaced.
    replacing: Option<String>,
    mesh: MeshForm,
}

impl ModelDialog {
    pub fn new(replacing: Option<String>) -> Self {
        Self { replacing, mesh: MeshForm::new(None) }
    }

    pub fn of_file(path: &Path) -> Self {
        Self { replacing: None, mesh: MeshForm::new(Some(path)) }
    }

    fn put(&self, desk: &mut Desk, wanted: &str, mesh: Arc<Mesh>) {
        let name =
            self.replacing.clone().unwrap_or_else(|| unused_name(wanted, |name| model_index(desk.world, name).is_ok()));
        desk.edit(Edit::Scene(SceneEdit::SetModel { model: self.replacing.clone(), name, mesh }));
    }
}

impl Dialog for ModelDialog {
    fn title(&self) -> &str {
        if self.replacing.is_some() { "Replace Library Mesh" } else { "Add a Mesh to the Library" }
    }

    fn width(&self) -> f32 {
        760.0
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Flow {
        use StarterPlant::{Boulder, Broadleaf, Bush, Conifer, Fern, Rock};
        let mut mesh = None;
        beside_preview(ui, |ui, preview| mesh = self.mesh.show(ui, preview, desk));
        let starter = self
            .mesh
            .file
            .path()
            .is_none()
            .then(|| starters::plants(ui, desk, &[Conifer, Broadleaf, Bush, Fern, Rock, Boulder]))
            .flatten();
        if let Some((name, Art::Mesh(mesh))) = starter.map(|plant| (plant.label(), plant.art())) {
            self.put(desk, name, mesh);
            return Flow::Close;
        }
        confirm(ui, "OK", mesh.zip(self.mesh.file.path()), |(mesh, path)| self.put(desk, &stem(&path), mesh))
    }
}

#[derive(Default)]
pub struct SkyboxDialog([FileField; 6]);

impl Dialog for SkyboxDialog {
    fn title(&self) -> &str {
        "Skybox"
    }

    fn width(&self) -> f32 {
        600.0
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Flow {
        for (field, face) in self.0.iter_mut().zip(["North", "East", "South", "West", "Up", "Down"]) {
            field.show(ui, desk, face, FileQuery::open("Choose a Picture", PICTURE_EXTENSIONS));
        }
        widgets::note(ui, "Each picture is as it is seen from inside. North is towards -Z.");
        let (paths, sky) =
            (self.0.iter().map(FileField::path).collect::<Option<Vec<PathBuf>>>(), desk.world.environment.sky.clone());
        confirm(ui, "OK", paths, |paths| {
            desk.request(Request::job("Reading", move |_| {
                let faces =
                    paths.iter().map(|path| import::read_picture(path).map(Arc::new)).collect::<Result<Vec<_>, _>>()?;
                Ok(vec![Request::edit(Edit::Scene(SceneEdit::SetSky { sky, skybox: faces.try_into().ok() }))])
            }));
        })
    }
}
