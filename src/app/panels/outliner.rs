//! Scene layers, and the objects and markers in the world.

use std::sync::Arc;

use eframe::egui::Ui;

use super::{button_row, lists};
use crate::app::Desk;
use crate::app::tools::{SceneTool, Thing};
use crate::app::ui::icons::Icon;
use crate::app::ui::{fields, widgets};
use crate::edit::{Edit, SceneEdit, scene_layer_index};
use crate::world::{Art, Cutout, Object, SceneLayer, SceneLayerSettings, limits, unused_name};

const USUAL_DRAW_DISTANCE_M: f32 = 500.0;

fn set(layer: &SceneLayer, settings: SceneLayerSettings) -> Edit {
    Edit::Scene(SceneEdit::SetLayer { layer: Some(layer.settings.name.clone()), settings })
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let (world, layers) = (desk.world, &desk.world.scene.layers);
    lists::list(ui, layers.len(), "Scene layers group objects, to hide or lock them together.", |ui, index| {
        layer_row(ui, desk, &layers[index])
    });
    let (chosen, ids) =
        (layers.iter().find(|layer| Some(layer.id) == desk.bench.scene.layer), desk.bench.chosen.object_ids());
    let buttons = [
        ("New Layer", "New objects go into the selected layer"),
        ("Delete Layer", "With its objects"),
        ("Move Here", "Move the selected objects into this layer"),
    ];
    match (button_row(ui, &buttons[..chosen.map_or(1, |_| 2 + usize::from(!ids.is_empty()))]), chosen) {
        (Some("New Layer"), _) => {
            let name = unused_name("Objects", |name| scene_layer_index(world, name).is_ok());
            desk.edit(Edit::Scene(SceneEdit::SetLayer {
                layer: None,
                settings: SceneLayerSettings { name, ..SceneLayerSettings::default() },
            }));
        }
        (Some("Delete Layer"), Some(layer)) => {
            desk.edit(Edit::Scene(SceneEdit::DeleteLayer { layer: layer.settings.name.clone() }))
        }
        (Some(_), Some(layer)) => {
            desk.edit(Edit::Scene(SceneEdit::MoveToLayer { ids, layer: layer.settings.name.clone() }))
        }
        _ => {}
    }
    if let Some(layer) = chosen {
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
    let (scene, layer) = (&desk.world.scene, desk.bench.scene.layer);
    let objects: Vec<&Object> =
        scene.objects.all().filter(|object| layer.is_none_or(|layer| object.layer == layer)).collect();
    lists::list(
        ui,
        scene.markers.len() + objects.len(),
        "Objects and markers are listed here once they are placed.",
        |ui, index| {
            let (thing, name, remark, pose, picture) =
                match index.checked_sub(scene.markers.len()).map(|index| objects[index]) {
                    None => {
                        let marker = &scene.markers[index];
                        (
                            Some(Thing::Marker(marker.name.clone())),
                            marker.name.clone(),
                            marker.kind.as_str(),
                            marker.pose,
                            None,
                        )
                    }
                    Some(object) => {
                        let Some(model) = scene.model(object.model) else { return };
                        let picture =
                            desk.thumbnails.get(ui.ctx(), &Art::Mesh(Arc::clone(&model.mesh)), Cutout::default());
                        let remark = if model.missing_file.is_some() { "mesh missing" } else { "" };
                        (
                            scene.is_editable(object).then_some(Thing::Object(object.id)),
                            format!("{} {}", model.name, object.id),
                            remark,
                            object.pose(),
                            picture,
                        )
                    }
                };
            ui.add_enabled_ui(thing.is_some(), |ui| {
                let item = lists::item(
                    ui,
                    &name,
                    thing.as_ref().is_some_and(|thing| desk.bench.chosen.has(thing)),
                    picture.map(|texture| (texture, 1)),
                );
                item.label(ui, &name, remark);
                if item.response.clicked() {
                    desk.bench.scene.tool = SceneTool::Select;
                    desk.bench
                        .chosen
                        .pick_things(thing.map(|thing| (thing, pose.at)), ui.input(|input| input.modifiers));
                }
            });
        },
    );
}
