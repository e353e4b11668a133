//! Scene layers, and the objects and markers in the world.

use std::sync::{Arc, Weak};

use eframe::egui::{self, TextureHandle, Ui};
use glam::{UVec2, Vec2};

use super::buttons::{self, button};
use super::lists;
use crate::app::Desk;
use crate::app::tools::{SceneTool, Thing};
use crate::app::ui::icons::Icon;
use crate::app::ui::{fields, widgets};
use crate::edit::{Edit, SceneEdit, scene_layer_index};
use crate::world::{Art, Cutout, SceneLayer, SceneLayerSettings, World, limits, unused_name};

const USUAL_DRAW_DISTANCE_M: f32 = 500.0;

fn set(layer: &SceneLayer, settings: SceneLayerSettings) -> Edit {
    Edit::Scene(SceneEdit::SetLayer { layer: Some(layer.settings.name.clone()), settings })
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (world, layers) = (desk.world, &desk.world.scene.layers);
    let selected = layers.iter().position(|layer| Some(layer.id) == desk.bench.scene.layer);
    lists::list(
        ui,
        layers.len(),
        selected,
        "Scene layers group objects, to hide or lock them together.",
        |ui, index| layer_row(ui, desk, &layers[index]),
    );
    let (chosen, ids) = (selected.map(|index| &layers[index]), desk.bench.chosen.object_ids());
    let [new, delete, gather] = buttons::row(
        ui,
        [
            button("New Layer", "New objects go into the selected layer"),
            button("Delete Layer", "With its objects").shown_if(chosen.is_some()),
            button("Move Here", "Move the selected objects into this layer")
                .shown_if(chosen.is_some() && !ids.is_empty()),
        ],
    );
    if new {
        let name = unused_name("Objects", |name| scene_layer_index(world, name).is_ok());
        desk.edit(SceneEdit::SetLayer {
            layer: None,
            settings: SceneLayerSettings { name, ..SceneLayerSettings::default() },
        });
    }
    if let Some(layer) = chosen {
        if delete {
            desk.edit(SceneEdit::DeleteLayer { layer: layer.settings.name.clone() });
        } else if gather {
            desk.edit(SceneEdit::MoveToLayer { ids, layer: layer.settings.name.clone() });
        }
        let mut settings = layer.settings.clone();
        fields::name(ui, "Layer Name", &mut settings.name);
        fields::optional(ui, "Draw Distance", &mut settings.draw_distance, USUAL_DRAW_DISTANCE_M, |ui, metres| {
            fields::number_box(ui, ui.available_width(), "Draw Distance in Metres", metres, limits::RENDER_DISTANCE);
        });
        if settings != layer.settings {
            desk.adjust(set(layer, settings));
        }
    }
    contents(ui, desk);
}

fn layer_row(ui: &mut Ui, desk: &mut Desk, layer: &SceneLayer) {
    let SceneLayerSettings { ref name, visible, locked, .. } = layer.settings;
    let mut item = lists::item(ui, name, desk.bench.scene.layer == Some(layer.id), None);
    if item.response.clicked() {
        desk.bench.scene.layer = Some(layer.id);
    }
    let eye = if visible { (Icon::Eye, "Hide") } else { (Icon::EyeShut, "Show") };
    let lock = if locked { (Icon::Locked, "Unlock") } else { (Icon::Unlocked, "Lock") };
    for ((icon, verb), (visible, locked)) in [(eye, (!visible, locked)), (lock, (visible, !locked))] {
        if widgets::icon_button(&mut item.split_off(ui, 30.0), icon, &format!("{verb} {name}")).clicked() {
            desk.bench.chosen.clear();
            desk.edit(set(layer, SceneLayerSettings { visible, locked, ..layer.settings.clone() }));
        }
    }
    item.label(ui, name, "");
}

/// The markers, then the objects of the selected layer or of all.
fn contents(ui: &mut Ui, desk: &mut Desk) {
    const WHEN_EMPTY: &str = "Objects and markers are listed here once they are placed.";
    let (scene, objects) = (&desk.world.scene, listed_objects(ui, desk));
    lists::list(ui, scene.markers.len() + objects.len(), None, WHEN_EMPTY, |ui, index| {
        if let Some(marker) = scene.markers.get(index) {
            let thing = (Thing::Marker(marker.name.clone()), marker.pose.at);
            return thing_row(ui, desk, thing, &marker.name, &marker.kind, None);
        }
        let (cell, place) = objects[index - scene.markers.len()];
        let Some(object) = scene.objects.cells().get(cell).map(|cell| &cell[place as usize]) else { return };
        let Some(model) = scene.model(object.model) else { return };
        let picture = desk.thumbnails.get(ui.ctx(), &Art::Mesh(Arc::clone(&model.mesh)), Cutout::default());
        let remark = if model.missing_file.is_some() { "mesh missing" } else { "" };
        let (thing, name) = ((Thing::Object(object.id), object.pose().at), format!("{} #{}", model.name, object.id.0));
        ui.add_enabled_ui(scene.is_editable(object), |ui| thing_row(ui, desk, thing, &name, remark, picture));
    });
}

/// Each object's cell, and its place there. There may be millions, so the list is kept until the world changes.
fn listed_objects(ui: &Ui, desk: &Desk) -> Arc<[(UVec2, u32)]> {
    type Kept = (Weak<World>, Option<crate::world::SceneLayerId>, Arc<[(UVec2, u32)]>);
    let (id, world, layer) = (egui::Id::unique("outliner"), Arc::downgrade(desk.world), desk.bench.scene.layer);
    let kept = ui.data(|data| data.get_temp::<Kept>(id)).filter(|kept| kept.0.ptr_eq(&world) && kept.1 == layer);
    let list = || {
        let cells = desk.world.scene.objects.cells().tiles();
        let all =
            cells.flat_map(|(at, cell)| cell.iter().zip(0..).map(move |(object, place)| (object.layer, (at, place))));
        all.filter(|(own, _)| layer.is_none_or(|layer| layer == *own)).map(|(_, place)| place).collect()
    };
    let listed = kept.map_or_else(list, |kept| kept.2);
    ui.data_mut(|data| data.insert_temp::<Kept>(id, (world, layer, Arc::clone(&listed))));
    listed
}

fn thing_row(
    ui: &mut Ui,
    desk: &mut Desk,
    thing: (Thing, Vec2),
    name: &str,
    remark: &str,
    picture: Option<TextureHandle>,
) {
    let item = lists::item(ui, name, desk.bench.chosen.has(&thing.0), picture.map(|texture| (texture, 1)));
    item.label(ui, name, remark);
    if item.response.clicked() {
        desk.bench.scene.tool = SceneTool::Select;
        desk.bench.chosen.pick_things([thing], ui.input(|input| input.modifiers));
    }
}
