//! The settings of the road that is being edited.

use std::sync::Arc;

use eframe::egui::Ui;

use super::buttons::button;
use crate::app::document::PictureSlot;
use crate::app::picker::FileUse;
use crate::app::ui::{fields, widgets};
use crate::app::{EditorContext, files};
use crate::edit::SceneEdit;
use crate::starter::StarterRoad;
use crate::world::{Bridges, Road, RoadSettings, World, limits};

/// What is laid along a road.
#[derive(Clone, Copy, PartialEq)]
enum RoadSurfaceChoice {
    None,
    Starter(StarterRoad),
    File,
}

const STRIPS: [(RoadSurfaceChoice, &str); 4] = [
    (RoadSurfaceChoice::None, "None"),
    (RoadSurfaceChoice::Starter(StarterRoad::Track), "Track"),
    (RoadSurfaceChoice::Starter(StarterRoad::Asphalt), "Asphalt"),
    (RoadSurfaceChoice::File, "File…"),
];

const BRIDGES: [(Bridges, &str); 3] = [(Bridges::None, "None"), (Bridges::Inland, "Inland"), (Bridges::All, "All")];

impl RoadSurfaceChoice {
    fn of(road: &Road) -> Self {
        let Some(texture) = &road.texture else { return Self::None };
        let mut starters = [StarterRoad::Track, StarterRoad::Asphalt].into_iter();
        starters.find(|starter| starter.texture() == *texture).map_or(Self::File, Self::Starter)
    }
}

pub fn show(ui: &mut Ui, cx: &mut EditorContext) {
    let world = cx.world;
    let names = world.roads.iter().map(|road| (Some(road.id), road.name()));
    fields::list(
        ui,
        "Editing",
        &mut cx.tools.scene.road,
        &[(None, "A new road")].into_iter().chain(names).collect::<Vec<_>>(),
    );
    fields::choice(ui, "Draw", &mut cx.tools.scene.finds_route, &[(false, "By Hand"), (true, "Find a Route")]);
    let Some(before) = cx.tools.scene.road(world) else {
        return widgets::note(
            ui,
            "Click along the way that the road should take, or with Find a Route, only its two ends. Start on a road to fork it. A road levels the ground and keeps plants off, and both come back if it moves.",
        );
    };
    widgets::keyed(ui, before.id, |ui| road_fields(ui, cx, before));
}

fn road_fields(ui: &mut Ui, cx: &mut EditorContext, before: &Road) {
    let world = cx.world;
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
    fields::choice(ui, "Bridges", &mut settings.bridges, &BRIDGES);
    ui.add_enabled_ui(settings.bridges == Bridges::All, |ui| {
        fields::number(ui, "Highest Bank", &mut settings.max_fill, limits::ROAD_FILL)
            .on_hover_text("Further above the ground than this, the road becomes a bridge");
    });
    let grounds = world.ground.iter().map(|layer| (Some(layer.id), layer.name()));
    fields::list(
        ui,
        "Ground Beneath",
        &mut settings.ground,
        &[(None, "As it is")].into_iter().chain(grounds).collect::<Vec<_>>(),
    );

    let mut strip = RoadSurfaceChoice::of(before);
    let chosen = fields::choice(ui, "Strip", &mut strip, &STRIPS).then_some(strip);
    let point = cx.tools.scene.road_point.filter(|&point| point < settings.points.len());
    widgets::keyed(ui, point, |ui| ui.add_enabled_ui(point.is_some(), |ui| point_fields(ui, world, settings, point)));
    match chosen {
        Some(RoadSurfaceChoice::None) => cx.edit(SceneEdit::SetRoad(Road { texture: None, ..road })),
        Some(RoadSurfaceChoice::Starter(starter)) => {
            cx.edit(SceneEdit::SetRoad(Road { texture: Some(starter.texture()), ..road }))
        }
        Some(RoadSurfaceChoice::File) => files::pick(cx, FileUse::Picture(PictureSlot::RoadStrip(before.id))),
        None if road != *before => cx.adjust(SceneEdit::SetRoad(road)),
        None => {}
    }
    if button("Delete Road", "The ground and the plants come back").clicked(ui) {
        cx.edit(SceneEdit::DeleteRoad { road: before.id });
    }
}

/// Of the point that was last clicked. Ticking either starts from what the road has there.
fn point_fields(ui: &mut Ui, world: &World, settings: &mut RoadSettings, point: Option<usize>) {
    let xz = point.map(|point| settings.points[point]).unwrap_or_default();
    let height_now =
        world.road_effects.road_height_at(xz).filter(|_| point.is_some()).unwrap_or(world.terrain.height_at(xz));
    let mut height = point.and_then(|point| settings.own_height(point));
    let mut width = point.and_then(|point| settings.own_width(point));
    fields::optional(ui, "Point Height", &mut height, height_now, |ui, metres| {
        fields::number_box(ui, ui.available_width(), "Height of Point", metres, limits::HEIGHT)
            .on_hover_text("Between two points that have heights, the road runs straight");
    });
    fields::optional(ui, "Point Width", &mut width, settings.width, |ui, metres| {
        fields::number_box(ui, ui.available_width(), "Width of Point", metres, limits::ROAD_WIDTH);
    });
    if let Some(point) =
        point.filter(|&point| (height, width) != (settings.own_height(point), settings.own_width(point)))
    {
        settings.set_own(point, height, width);
    }
}
