//! The ops for layers, plants and biomes.

use std::collections::BTreeMap;

use anyhow::{Context, bail};
use glam::Vec2;
use serde::Deserialize;

use super::{Edits, Entry, Op};
use crate::cli::terminal::warn;
use crate::edit::{BiomeKit, Edit, Selection, Which, layer_named};
use crate::import;
use crate::project::Project;
use crate::starter::{StarterBiome, StarterPlant};
use crate::world::{Art, LayerSettings};

pub const OPS: &[Op] = &[
    ("add_layer", add_layer),
    ("set_layer", set_layer),
    ("duplicate_layer", |Entry { keys, .. }| {
        Ok(vec![Edit::DuplicateLayer { layer: keys.required("layer")?, name: keys.optional("name")? }])
    }),
    ("delete_layer", |entry| Ok(vec![Edit::DeleteLayer { layer: entry.keys.required("layer")? }])),
    ("paint", |entry| entry.stroke("paint")),
    ("fill", |entry| Ok(vec![Edit::Everywhere(entry.keys.rest_as_variant("paint")?)])),
    ("erase", |entry| entry.stroke("erase")),
    ("clear", |entry| Ok(vec![Edit::Everywhere(entry.keys.rest_as_variant("erase")?)])),
    ("thin", |entry| entry.stroke("thin")),
    ("set_cell", |entry| entry.stroke("set_cell")),
    ("resize", |entry| entry.stroke("resize")),
    ("reapply", |entry| entry.stroke("reapply")),
    ("place", place),
    ("load_plants", load_plants),
    ("density_map", density_map),
    ("transform_plants", |entry| {
        Ok(vec![Edit::Transform { selection: selection(entry)?, transform: entry.keys.rest()? }])
    }),
    ("delete_plants", |entry| Ok(vec![Edit::Delete { selection: selection(entry)? }])),
    ("set_biome", set_biome),
    ("rename_biome", |Entry { keys, .. }| {
        Ok(vec![Edit::RenameBiome { biome: keys.required("biome")?, name: keys.required("name")? }])
    }),
    ("delete_biome", |entry| Ok(vec![Edit::DeleteBiome { biome: entry.keys.required("biome")? }])),
    ("load_biome", load_biome),
];

fn art(entry: &mut Entry) -> anyhow::Result<Option<Art>> {
    match (entry.picture("texture")?, entry.mesh()?) {
        (Some(_), Some(_)) => bail!("give a texture or a mesh, not both; mesh_textures replaces a mesh's textures"),
        (texture, mesh) => Ok(texture.map(Art::Billboard).or(mesh.map(Art::Mesh))),
    }
}

fn add_layer(entry: &mut Entry) -> Edits {
    let name: String = entry.keys.required("name")?;
    let (art, settings) = match (art(entry)?, entry.keys.optional::<StarterPlant>("starter")?) {
        (Some(art), None) => (art.clone(), LayerSettings::for_art(&name, &art)),
        (None, Some(starter)) => (starter.art(), LayerSettings { name: name.clone(), ..starter.settings() }),
        _ => bail!("give one of texture, for billboards; mesh; and starter"),
    };
    let mask = entry.picture("mask")?;
    entry.name_layers_by_id()?;
    Ok(vec![
        Edit::AddLayer { art, settings: Box::new(entry.keys.rest_over(&settings)?) },
        Edit::SetMask { layer: name, mask },
    ])
}

fn set_layer(entry: &mut Entry) -> Edits {
    let layer: String = entry.keys.required("layer")?;
    let mask = entry.picture_or("mask", layer_named(entry.world, &layer)?.mask.clone())?;
    // New art changes some settings, and the entry's own keys go over those.
    let set_art = art(entry)?.map(|art| Edit::SetArt { layer: layer.clone(), art });
    let with_art =
        set_art.as_ref().map_or_else(|| Ok(entry.world.clone()), |edit| edit.apply(entry.world, entry.progress))?;
    entry.name_layers_by_id()?;
    let settings = Box::new(entry.keys.rest_over(&*layer_named(&with_art, &layer)?.settings)?);
    Ok(set_art
        .into_iter()
        .chain([Edit::SetMask { layer: layer.clone(), mask }, Edit::SetLayer { layer, settings }])
        .collect())
}

fn place(Entry { keys, .. }: &mut Entry) -> Edits {
    Ok(vec![Edit::Place {
        layer: keys.required("layer")?,
        at: keys.required("at")?,
        cell: keys.optional("cell")?.unwrap_or_default(),
    }])
}

fn load_plants(entry: &mut Entry) -> Edits {
    let plants = import::read_plants(&entry.path("file")?)?.on(&entry.world.terrain);
    plants.warnings.iter().for_each(|warning| warn(warning));
    Ok(vec![Edit::AddPlants { layer: entry.keys.required("layer")?, plants: plants.value.into() }])
}

fn density_map(entry: &mut Entry) -> Edits {
    let (map, keys) = (entry.picture("picture")?.context("picture is missing")?, &mut *entry.keys);
    let cell = keys.optional("cell")?.unwrap_or_default();
    Ok(vec![Edit::SetDensityMap { layer: keys.required("layer")?, map, density: keys.required("density")?, cell }])
}

fn set_biome(Entry { keys, .. }: &mut Entry) -> Edits {
    let members: BTreeMap<String, f32> = keys.required("layers")?;
    Ok(vec![Edit::SetBiome { name: keys.required("name")?, members: members.into_iter().collect() }])
}

fn load_biome(entry: &mut Entry) -> Edits {
    if let Some(starter) = entry.keys.optional::<StarterBiome>("starter")? {
        return Ok(vec![Edit::AddBiomeKit(starter.kit())]);
    }
    let path = entry.path("file")?;
    let kit = BiomeKit::from_world(Project::open(&path, entry.progress)?.1);
    Ok(vec![Edit::AddBiomeKit(kit.with_context(|| format!("cannot load {}", path.display()))?)])
}

fn selection(entry: &mut Entry) -> anyhow::Result<Selection> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Select {
        layer: Option<String>,
        area: Option<Vec<Vec2>>,
        at: Option<Vec<Vec2>>,
    }
    Ok(Selection::of_plants(match entry.keys.required("select")? {
        Select { layer: Some(layer), area: None, at: Some(points) } => vec![(layer, Which::Near(points))],
        Select { layer: Some(layer), area: Some(polygon), at: None } => vec![(layer, Which::Area(polygon))],
        Select { layer: None, area: Some(polygon), at: None } => {
            let visible = entry.world.layers.iter().filter(|layer| layer.settings.visible);
            visible.map(|layer| (layer.name().to_owned(), Which::Area(polygon.clone()))).collect()
        }
        _ => bail!("select takes an area, with or without a layer, or a layer and the points it is at"),
    }))
}
