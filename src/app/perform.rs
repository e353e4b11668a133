//! What each command does.

use std::sync::Arc;

use eframe::egui;

use super::dialogs::{
    ErodeDialog, ExportDialog, GenerateDialog, GroundDialog, LayerDialog, ModelDialog, Palette, ResizeDialog,
    ShortcutSheet, SkyboxDialog, TerrainDialog,
};
use super::document::Work;
use super::picker::FileQuery;
use super::preferences::ZOOMS;
use super::tools::Tab;
use super::viewport::{CameraMode, Viewport};
use super::{Command, EditorContext, Request, files};
use crate::edit::{Action, Edit, SceneEdit, viewpoint_index};
use crate::project;
use crate::world::{Viewpoint, limits, unused_name};

pub fn run(command: Command, context: &egui::Context, cx: &mut EditorContext, viewport: &mut Viewport) {
    if !cx.is_enabled(command) {
        return;
    }
    if let Some(switch) = cx.preferences.toggles.of(command) {
        *switch = !*switch;
    }
    let (world, layer) = (cx.world, cx.tools.layer(cx.world));
    let request = match (command, layer) {
        (Command::New, _) => Request::dialog(TerrainDialog::new_world()),
        (Command::Open, _) => {
            Request::Guard(vec![Request::pick(FileQuery::open("Open", &[project::EXTENSION]), files::open)])
        }
        (Command::Save, _) => Request::Save { path: None, then: Vec::new() },
        (Command::SaveAs, _) => files::save_as(&cx.document.name(), Vec::new()),
        (Command::ImportHeightmap, _) => Request::dialog(TerrainDialog::import(None)),
        (Command::ImportFreeworld, _) => {
            Request::pick(FileQuery::open("Import Freeworld3D World", &["xml"]), files::import_freeworld)
        }
        (Command::Export, _) => Request::dialog(ExportDialog::new(cx)),
        (Command::ExportAgain, _) => ExportDialog::again(cx),
        (Command::Quit, _) => Request::Guard(vec![Request::Close]),
        (Command::Generate, _) => Request::dialog(GenerateDialog::default()),
        (Command::Erode, _) => Request::dialog(ErodeDialog::default()),
        (Command::Resize, _) => Request::dialog(ResizeDialog::new(&world.terrain)),
        (Command::NewGround, _) => {
            cx.tools.go_to(Tab::Ground);
            Request::dialog(GroundDialog::default())
        }
        (Command::NewModel, _) => {
            cx.tools.go_to(Tab::Scene);
            Request::dialog(ModelDialog::new(None))
        }
        (Command::Screenshot, _) => Request::dialog(viewport.screenshot(cx)),
        (Command::NewLayer, _) => Request::dialog(LayerDialog::new_layer(None)),
        (Command::LoadPlants, Some(layer)) => {
            let (world, layer) = (Arc::clone(world), layer.clone());
            Request::pick(FileQuery::open("Load Plants", &["dat"]), move |path| {
                files::load_plants(path, &world, &layer)
            })
        }
        (Command::ImportDensityMap, Some(layer)) => {
            files::import_density_map(layer, cx.tools.plants.density(layer), cx.tools.plants.cell(layer))
        }
        (Command::ExportDensityMap, Some(layer)) => files::export_density_map(world, layer),
        (Command::LoadBiome, _) => {
            Request::pick(FileQuery::open("Load Biome", &[project::BIOME_EXTENSION]), files::load_biome)
        }
        (Command::Fill, Some(layer)) => Request::edit(Edit::Everywhere(Action::Paint(cx.tools.plants.planting(layer)))),
        (Command::Skybox, _) => Request::dialog(SkyboxDialog::default()),
        (Command::BakeLightmap, _) => Request::edit(SceneEdit::SetLightmap(Some(cx.tools.lightmap_size))),
        (Command::SaveViewpoint, _) => {
            let (camera, name) = (viewport.camera(), unused_name("View", |name| viewpoint_index(world, name).is_ok()));
            let at = camera.eye + camera.forward() * 100.0;
            let fov = limits::FIELD_OF_VIEW.clamp(camera.fov.to_degrees());
            Request::edit(SceneEdit::SaveViewpoint(Viewpoint { name, eye: camera.eye, at, fov }))
        }
        (Command::Palette, _) => Request::dialog(Palette::default()),
        (Command::Shortcuts, _) => Request::dialog(ShortcutSheet),
        _ => return run_at_once(command, context, cx, viewport),
    };
    cx.request(request);
}

fn run_at_once(command: Command, context: &egui::Context, cx: &mut EditorContext, viewport: &mut Viewport) {
    match command {
        Command::Undo | Command::Redo => {
            cx.tools.selection.clear();
            viewport.end_gesture();
            cx.work(if command == Command::Undo { Work::Undo } else { Work::Redo });
        }
        Command::DuplicateSelection => super::tools::duplicate_selection(cx),
        Command::DeleteSelection => super::tools::delete_selection(cx),
        Command::SmallerBrush => cx.tools.scale_brush(0.8),
        Command::LargerBrush => cx.tools.scale_brush(1.25),
        Command::TerrainTab => cx.tools.go_to(Tab::Terrain),
        Command::GroundTab => cx.tools.go_to(Tab::Ground),
        Command::VegetationTab => cx.tools.go_to(Tab::Vegetation),
        Command::SceneTab => cx.tools.go_to(Tab::Scene),
        Command::SkyTab => cx.tools.go_to(Tab::Sky),
        Command::CameraTab => cx.tools.go_to(Tab::Camera),
        Command::Walk | Command::TopDown => {
            let (camera_mode, projection) = (
                if command == Command::Walk { CameraMode::Walking } else { CameraMode::TopDown },
                viewport.projection(),
            );
            viewport.controller.toggle(camera_mode, &projection, &cx.world.terrain);
        }
        Command::FocusPanel => cx.tools.wants_focus = true,
        Command::LargerInterface => {
            context.set_zoom_factor(
                ZOOMS.into_iter().find(|&zoom| zoom > context.zoom_factor()).unwrap_or(context.zoom_factor()),
            );
        }
        Command::SmallerInterface => {
            context.set_zoom_factor(
                ZOOMS.into_iter().rfind(|&zoom| zoom < context.zoom_factor()).unwrap_or(context.zoom_factor()),
            );
        }
        Command::UsualInterface => context.set_zoom_factor(1.0),
        Command::FrameAll => viewport.frame_all(),
        _ => {}
    }
}
