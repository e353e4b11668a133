//! The Ground tab.

use std::sync::Arc;

use eframe::egui::{self, Ui};

use super::buttons::{self, button};
use super::{brush, lists, rules};
use crate::app::ui::icons::Icon;
use crate::app::ui::{fields, widgets};
use crate::app::{Command, Desk, files};
use crate::edit::{Edit, GroundEdit};
use crate::world::{GroundLayer, GroundSettings, limits};

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    let layers = &desk.world.ground;
    // The list reads as a stack: the layer that covers all others is at the top.
    lists::list(
        ui,
        layers.len(),
        layers.iter().rev().position(|layer| Some(layer.id) == desk.bench.ground.layer),
        "Ground layers are the terrain's textures. The first covers everything, and later ones are painted over it.",
        |ui, row| {
            let layer = &layers[layers.len() - 1 - row];
            let picture = desk.thumbnails.of_picture(ui.ctx(), &layer.texture).map(|texture| (texture, 1));
            let item = lists::item(ui, layer.name(), desk.bench.ground.layer == Some(layer.id), picture);
            item.label(ui, layer.name(), if row + 1 == layers.len() { "base" } else { "" });
            if item.response.clicked() {
                desk.bench.ground.layer = Some(layer.id);
            }
        },
    );
    let index = layers.iter().position(|layer| Some(layer.id) == desk.bench.ground.layer);
    ui.horizontal(|ui| {
        if widgets::primary_button(ui, true, "New").on_hover_text("Add a texture").clicked() {
            desk.command(Command::NewGround);
        }
        ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
            index.into_iter().for_each(|index| order_buttons(ui, desk, index))
        });
    });
    let Some(index) = index else { return };
    let (layer, mut settings) = (&layers[index], GroundSettings::clone(&layers[index].settings));
    widgets::section(ui, "Brush", true, |ui| {
        brush::show(ui, desk);
        fields::number(ui, "Strength", &mut desk.bench.ground.strength, limits::SHARE);
    });
    widgets::section(ui, "Texture", true, |ui| texture(ui, desk, layer, &mut settings));
    widgets::section(ui, "Where It Goes", false, |ui| {
        rules::of_land(ui, desk.world, &mut settings.rules);
        fields::toggle(ui, "Show Allowed", &mut desk.bench.ground.shows_rules);
        if index > 0 && button("Fill by Rules", "Make the layer cover just what its rules allow").clicked(ui) {
            desk.edit(GroundEdit::Fill { ground: layer.name().to_owned() });
        }
    });
    if settings != *layer.settings {
        desk.adjust(GroundEdit::set(layer, settings));
    }
}

fn order_buttons(ui: &mut Ui, desk: &mut Desk, index: usize) {
    let ground = || desk.world.ground[index].name().to_owned();
    let moved = |to: Option<usize>| {
        to.filter(|&to| to < desk.world.ground.len()).map(|to| GroundEdit::Move { ground: ground(), to })
    };
    let buttons = [
        (Icon::Bin, "Delete Ground Layer", Some(GroundEdit::Delete { ground: ground() })),
        (Icon::Down, "Move Down", moved(index.checked_sub(1))),
        (Icon::Up, "Move Up", moved(Some(index + 1))),
    ];
    for (icon, name, edit) in buttons {
        let is_clicked = ui.add_enabled_ui(edit.is_some(), |ui| widgets::icon_button(ui, icon, name).clicked()).inner;
        edit.filter(|_| is_clicked).into_iter().for_each(|edit| desk.edit(edit));
    }
}

fn texture(ui: &mut Ui, desk: &mut Desk, layer: &GroundLayer, settings: &mut GroundSettings) {
    fields::name(ui, "Name", &mut settings.name);
    fields::numbers(ui, "Tiling", ["X", "Z"], settings.tiling.as_mut(), limits::TILING);
    fields::colour(ui, "Tint", &mut settings.tint);
    let (ground, texture, normal_map) = (layer.name().to_owned(), Arc::clone(&layer.texture), layer.normal_map.clone());
    let (settings, has_normals) = (Box::new(settings.clone()), normal_map.is_some());
    let set = move |texture, normal_map| Edit::Ground(GroundEdit::Set { ground, texture, normal_map, settings });
    let [replace, add_normals, remove_normals] = buttons::row(
        ui,
        [
            button("Replace Texture…", "Keep where the layer is painted"),
            button("Add Normal Map…", "Green points to the top of the picture").shown_if(!has_normals),
            button("Remove Normal Map", "Light the texture as if it were flat").shown_if(has_normals),
        ],
    );
    if replace {
        desk.request(files::edit_with_picture("Choose a Texture", |picture| set(picture, None)));
    } else if add_normals {
        desk.request(files::edit_with_picture("Choose a Normal Map", |picture| set(texture, Some(picture))));
    } else if remove_normals {
        desk.edit(set(texture, None));
    }
}
