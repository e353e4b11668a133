//! Biomes: mixes of layers that are painted as one.

use eframe::egui::Ui;

use super::buttons::{self, button};
use crate::app::document::OutputFile;
use crate::app::picker::FileUse;
use crate::app::tools::brush_density;
use crate::app::ui::{fields, widgets};
use crate::app::{Command, EditorContext, files};
use crate::edit::Edit;
use crate::world::{Biome, limits, unused_name_among};

pub fn show(ui: &mut Ui, cx: &mut EditorContext) {
    let world = cx.world;
    let [new, load] = buttons::row(
        ui,
        [
            button("New Biome", "A mix of the visible layers, at their brush densities"),
            button("Load Biome…", "Add a biome and its layers from a file"),
        ],
    );
    if new {
        let visible = world.layers.iter().filter(|layer| layer.settings.visible);
        let members = visible.map(|layer| (layer.id, brush_density(layer))).collect();
        cx.edit(Edit::AddBiome { name: unused_name_among(&world.biomes, "Biome"), members });
    } else if load {
        cx.run(Command::LoadBiome);
    }
    if world.biomes.is_empty() {
        return widgets::note(ui, "A biome paints or fills several layers in one stroke, each at its own density.");
    }
    let biomes = world.biomes.iter().map(|biome| (Some(biome.id), biome.name.as_str()));
    fields::list(
        ui,
        "Active Biome",
        &mut cx.tools.plants.biome,
        &[(None, "None")].into_iter().chain(biomes).collect::<Vec<_>>(),
    );
    if let Some(biome) = cx.tools.plants.biome.and_then(|id| world.biome(id)) {
        widgets::keyed(ui, biome.id, |ui| members(ui, cx, biome));
    }
}

fn members(ui: &mut Ui, cx: &mut EditorContext, biome: &Biome) {
    let (_, renamed) =
        fields::row(ui, "Name", |ui| fields::committed_text(ui, ui.available_width(), "Biome Name", &biome.name));
    if let Some(name) = renamed {
        cx.edit(Edit::SetBiome(Biome { name, ..biome.clone() }));
    }

    let mut members = Vec::new();
    let mut is_changed = false;
    for layer in &cx.world.layers {
        let before = biome.members.iter().find(|member| member.0 == layer.id).map(|member| member.1);
        let mut density = before;
        let name = layer.name();
        fields::optional_named(
            ui,
            name,
            &format!("Include {name}"),
            &mut density,
            brush_density(layer),
            |ui, density| {
                fields::number_box(ui, ui.available_width(), &format!("Density of {name}"), density, limits::DENSITY);
            },
        );
        is_changed |= density != before;
        members.extend(density.map(|density| (layer.id, density)));
    }
    if is_changed {
        cx.adjust(Edit::SetBiome(Biome { members, ..biome.clone() }));
    }
    let [save, delete] = buttons::row(
        ui,
        [
            button("Save Biome…", "Save it with its layers, for other projects"),
            button("Delete Biome", "Its layers and plants stay"),
        ],
    );
    if save {
        files::pick(cx, FileUse::Write(OutputFile::Biome(biome.id)));
    } else if delete {
        cx.edit(Edit::DeleteBiome { biome: biome.id });
    }
}
