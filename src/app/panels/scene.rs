//! The Scene tab: objects, markers and roads.

use std::sync::Arc;

use eframe::egui::Ui;

use super::{button_row, outliner, selection};
use crate::app::dialogs::ModelDialog;
use crate::app::tools::SceneTool;
use crate::app::ui::fields;
use crate::app::ui::icons::Icon;
use crate::app::ui::widgets::{self, Tile};
use crate::app::{Command, Desk, Request, files};
use crate::edit::{Edit, SceneEdit};
use crate::starter::StarterRoad;
use crate::world::{Art, Cutout, Road, limits};

impl Tile for SceneTool {
    fn describe(self) -> (Icon, &'static str, &'static str) {
        match self {
            Self::Select => (Icon::Pointer, "Select", "Move, turn, scale, duplicate or delete objects and markers"),
            Self::Place => (Icon::House, "Place", "Place meshes from the library"),
            Self::Marker => (Icon::Flag, "Marker", "Place spawn points, triggers and other points for the game"),
            Self::Road => (Icon::Road, "Road", "Draw and reshape roads"),
        }
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(ui, "Tool", true, |ui| {
        widgets::tiles(
            ui,
            &mut desk.bench.scene.tool,
            &[SceneTool::Select, SceneTool::Place, SceneTool::Marker, SceneTool::Road],
            4,
        );
        match desk.bench.scene.tool {
            SceneTool::Select => selection::options(ui, desk),
            SceneTool::Place => library(ui, desk),
            SceneTool::Marker => drop(fields::text(ui, "Type", &mut desk.bench.scene.marker_type, "Spawn, Trigger…")),
            SceneTool::Road => roads(ui, desk),
        }
    });
    if !desk.bench.chosen.is_empty() {
        widgets::section(ui, "Selection", true, |ui| selection::show(ui, desk));
    }
    if desk.bench.scene.tool != SceneTool::Road {
        widgets::section(ui, "Outliner", true, |ui| outliner::show(ui, desk));
    }
}

fn library(ui: &mut Ui, desk: &mut Desk) {
    let (library, chosen) = (&desk.world.scene.library, desk.bench.scene.model(desk.world));
    if library.is_empty() {
        widgets::note(ui, "The library holds the meshes that you place: houses, fences, single trees.");
    }
    let context = ui.ctx().clone();
    let cards = library.iter().map(|model| widgets::Card {
        name: &model.name,
        picture: desk.thumbnails.get(&context, &Art::Mesh(Arc::clone(&model.mesh)), Cutout::default()),
        is_selected: Some(model) == chosen,
    });
    if let Some(index) = widgets::gallery(ui, 4, cards.collect()) {
        desk.bench.scene.model = Some(library[index].id);
    }
    let buttons = [
        ("Add Mesh…", "From a file, or from the starter library"),
        ("Replace…", "Swap the mesh, and keep its objects"),
        ("Remove", "Remove the mesh and its objects"),
    ];
    match (button_row(ui, &buttons[..if chosen.is_some() { 3 } else { 1 }]), chosen) {
        (Some("Add Mesh…"), _) => desk.command(Command::NewModel),
        (Some("Remove"), Some(model)) => desk.edit(Edit::Scene(SceneEdit::DeleteModel { model: model.name.clone() })),
        (Some(_), Some(model)) => desk.request(Request::dialog(ModelDialog::new(Some(model.name.clone())))),
        _ => {}
    }
    fields::toggle(ui, "Random Turn", &mut desk.bench.scene.random_turn);
}

fn roads(ui: &mut Ui, desk: &mut Desk) {
    let world = desk.world;
    let names = world.roads.iter().map(|road| (Some(road.name().to_owned()), road.name()));
    fields::list(
        ui,
        "Editing",
        &mut desk.bench.scene.road,
        &[(None, "A new road")].into_iter().chain(names).collect::<Vec<_>>(),
    );
    let Some(before) = desk.bench.scene.road(world) else {
        return widgets::note(
            ui,
            "Click along the way that the road should take. It levels the ground and keeps plants off, and both come back if it moves.",
        );
    };
    let mut road = before.clone();
    let settings = Arc::make_mut(&mut road.settings);
    fields::name(ui, "Name", &mut settings.name);
    fields::number(ui, "Width", &mut settings.width, limits::ROAD_WIDTH);
    fields::number(ui, "Curvature", &mut settings.curvature, limits::SHARE)
        .on_hover_text("0 runs straight from point to point");
    fields::toggle(ui, "Closed Loop", &mut settings.closed);
    fields::number(ui, "Steepest Slope", &mut settings.max_slope, limits::ROAD_SLOPE)
        .on_hover_text("Steeper ground is cut into or built up");
    fields::number(ui, "Fade-off", &mut settings.fade_off, limits::ROAD_MARGIN)
        .on_hover_text("It blends into the ground over this distance");
    fields::number(ui, "Clearance", &mut settings.clearance, limits::ROAD_MARGIN)
        .on_hover_text("Plants are kept this far from its edge");
    let grounds = world.ground.iter().map(|layer| (Some(layer.id), layer.name()));
    fields::list(
        ui,
        "Ground Beneath",
        &mut settings.ground,
        &[(None, "As it is")].into_iter().chain(grounds).collect::<Vec<_>>(),
    );

    let name = Some(before.name().to_owned());
    let set = |value: Road| Edit::Scene(SceneEdit::SetRoad { road: name, value });
    let surfaces = [
        ("None", "No strip"),
        ("Track", "A dirt track"),
        ("Asphalt", "A paved road"),
        ("File…", "A picture that runs once across the road"),
    ];
    widgets::note(ui, "Lay a strip along it:");
    match button_row(ui, &surfaces) {
        Some("None") => desk.edit(set(Road { texture: None, ..road })),
        Some("Track") => desk.edit(set(Road { texture: Some(StarterRoad::Track.texture()), ..road })),
        Some("Asphalt") => desk.edit(set(Road { texture: Some(StarterRoad::Asphalt.texture()), ..road })),
        Some(_) => desk.request(files::edit_with_picture("Choose a Road Texture", |picture| {
            set(Road { texture: Some(picture), ..road })
        })),
        None if road != *before => desk.adjust(set(road)),
        None => {}
    }
    if button_row(ui, &[("Delete Road", "The ground and the plants come back")]).is_some() {
        desk.edit(Edit::Scene(SceneEdit::DeleteRoad { road: before.name().to_owned() }));
    }
}
