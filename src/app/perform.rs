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
use super::viewport::{Stance, Viewport};
use super::{Command, Desk, Request, files};
use crate::edit::{Action, Edit, SceneEdit, viewpoint_index};
use crate::project;
use crate::world::{Viewpoint, limits, unused_name};

pub fn run(command: Command, context: &egui::Context, desk: &mut Desk, viewport: &mut Viewport) {
    if !desk.is_enabled(command) {
        return;
    }
    if let Some(switch) = desk.preferences.switches.of(command) {
        *switch = !*switch;
    }
    let (world, layer) = (desk.world, desk.bench.layer(desk.world));
    let request = match (command, layer) {
        (Command::New, _) => Request::dialog(TerrainDialog::new_world()),
        (Command::Open, _) => {
            Request::Guard(vec![Request::pick(FileQuery::open("Open", &[project::EXTENSION]), files::open)])
        }
        (Command::Save, _) => Request::Save { path: None, then: Vec::new() },
        (Command::SaveAs, _) => files::save_as(&desk.document.name(), Vec::new()),
        (Command::ImportHeightmap, _) => Request::dialog(TerrainDialog::import(None)),
        (Command::ImportFreeworld, _) => {
            Request::pick(FileQuery::open("Import Freeworld3D World", &["xml"]), files::import_freeworld)
        }
        (Command::Export, _) => Request::dialog(ExportDialog::new(desk)),
        (Command::ExportAgain, _) => ExportDialog::again(desk),
        (Command::Quit, _) => Request::Guard(vec![Request::Close]),
        (Command::Generate, _) => Request::dialog(GenerateDialog::default()),
        (Command::Erode, _) => Request::dialog(ErodeDialog::default()),
        (Command::Resize, _) => Request::dialog(ResizeDialog::new(&world.terrain)),
        (Command::NewGround, _) => {
            desk.bench.go_to(Tab::Ground);
            Request::dialog(GroundDialog::default())
        }
        (Command::NewModel, _) => {
            desk.bench.go_to(Tab::Scene);
            Request::dialog(ModelDialog::new(None))
        }
        (Command::Screenshot, _) => Request::dialog(viewport.screenshot(desk)),
        (Command::NewLayer, _) => Request::dialog(LayerDialog::new_layer(None)),
        (Command::LoadPlants, Some(layer)) => {
            let (world, layer) = (Arc::clone(world), layer.clone());
            Request::pick(FileQuery::open("Load Plants", &["dat"]), move |path| {
                files::load_plants(path, &world, &layer)
            })
        }
        (Command::ImportDensityMap, Some(layer)) => {
            files::import_density_map(layer, desk.bench.plants.density(layer), desk.bench.plants.cell(layer))
        }
        (Command::ExportDensityMap, Some(layer)) => files::export_density_map(world, layer),
        (Command::LoadBiome, _) => {
            Request::pick(FileQuery::open("Load Biome", &[project::BIOME_EXTENSION]), files::load_biome)
        }
        (Command::Fill, Some(layer)) => {
            Request::edit(Edit::Everywhere(Action::Paint(desk.bench.plants.planting(layer))))
        }
        (Command::Skybox, _) => Request::dialog(SkyboxDialog::default()),
        (Command::BakeLightmap, _) => Request::edit(SceneEdit::SetLightmap(Some(desk.bench.lightmap_size))),
        (Command::SaveViewpoint, _) => {
            let (camera, name) = (viewport.camera(), unused_name("View", |name| viewpoint_index(world, name).is_ok()));
            let at = camera.eye + camera.forward() * 100.0;
            let fov = limits::FIELD_OF_VIEW.clamp(camera.fov.to_degrees());
            Request::edit(SceneEdit::SaveViewpoint(Viewpoint { name, eye: camera.eye, at, fov }))
        }
        (Command::Palette, _) => Request::dialog(Palette::default()),
        (Command::Shortcuts, _) => Request::dialog(ShortcutSheet),
        _ => return run_at_once(command, context, desk, viewport),
    };
    desk.request(request);
}

fn run_at_once(command: Command, context: &egui::Context, desk: &mut Desk, viewport: &mut Viewport) {
    match command {
        Command::Undo | Command::Redo => {
            desk.bench.chosen.clear();
            viewport.end_gesture();
            desk.work(if command == Command::Undo { Work::Undo } else { Work::Redo });
        }
        Command::DuplicateSelection => super::tools::duplicate_chosen(desk),
        Command::DeleteSelection => super::tools::delete_chosen(desk),
        Command::SmallerBrush => desk.bench.scale_brush(0.8),
        Command::LargerBrush => desk.bench.scale_brush(1.25),
        Command::TerrainTab => desk.bench.go_to(Tab::Terrain),
        Command::GroundTab => desk.bench.go_to(Tab::Ground),
        Command::VegetationTab => desk.bench.go_to(Tab::Vegetation),
        Command::SceneTab => desk.bench.go_to(Tab::Scene),
        Command::SkyTab => desk.bench.go_to(Tab::Sky),
        Command::CameraTab => desk.bench.go_to(Tab::Camera),
        Command::Walk | Command::TopDown => {
            let (stance, screen) =
                (if command == Command::Walk { Stance::Walking } else { Stance::TopDown }, viewport.screen());
            viewport.navigator.toggle(stance, &screen, &desk.world.terrain);
        }
        Command::FocusPanel => desk.bench.wants_keyboard = true,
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
