//! The ops for layers, plants and biomes, and for undo.

use std::collections::BTreeMap;

use anyhow::{Context, bail};
use glam::Vec2;
use schemars::JsonSchema;
use serde::Deserialize;

use super::groups::{ArtFile, Reach};
use super::keys::{FieldChanges, Nullable, OpKey, RemainingKeys, group, ops};
use super::{OpContext, ScriptStep};
use crate::cli::terminal::warn;
use crate::edit::{
    AtlasCellChoice, BiomeKit, BrushAction, Edit, PlantFilter, Planting, Selection, Transform, layer_named,
};
use crate::import;
use crate::project::Project;
use crate::starter::{StarterBiome, StarterPlant};
use crate::world::{LayerSettings, World};

ops! { |entry|
    "add_layer" { name: String, starter: Option<StarterPlant>, keys: LayerKeys } => keys.add(entry, name, starter)?,
    "set_layer" { layer: String, keys: LayerKeys } => keys.set(entry, layer)?,
    "duplicate_layer" { layer: String, name: Option<String> } => Edit::DuplicateLayer { layer, name },
    "delete_layer" { layer: String } => Edit::DeleteLayer { layer },

    "paint" { reach: Reach, planting: RemainingKeys<Planting> } => reach.apply(entry, BrushAction::Paint(planting.0))?,
    "fill" { planting: RemainingKeys<Planting> } => Edit::Everywhere(BrushAction::Paint(planting.0)),
    "erase" { reach: Reach, target: EraseTarget } => reach.apply(entry, target.action()?)?,
    "clear" { target: EraseTarget } => Edit::Everywhere(target.action()?),
    "thin" { reach: Reach, layer: String, strength: f32 } => reach.apply(entry, BrushAction::Thin { layer, strength })?,
    "set_cell" { reach: Reach, layer: String, cell: AtlasCellChoice } => reach.apply(entry, BrushAction::SetCell { layer, cell })?,
    "resize" { reach: Reach, layer: String, factor: f32 } => reach.apply(entry, BrushAction::Resize { layer, factor })?,
    "reapply" { reach: Reach, layer: String } => reach.apply(entry, BrushAction::Reapply { layer })?,

    "place" { layer: String, at: [f32; 2], cell: Option<AtlasCellChoice> } =>
        Edit::Place { layer, at: at.into(), cell: cell.unwrap_or_default() },
    "load_plants" { layer: String, file: String } => load_plants(entry, layer, &file)?,
    "density_map" { layer: String, picture: String, density: f32, cell: Option<AtlasCellChoice> } =>
        Edit::SetDensityMap { layer, picture: entry.picture(&picture)?, density, cell: cell.unwrap_or_default() },
    "transform_plants" { select: PlantSelectionKeys, transform: RemainingKeys<Transform> } =>
        Edit::Transform { selection: select.among(entry.world)?, transform: transform.0 },
    "delete_plants" { select: PlantSelectionKeys } => Edit::Delete { selection: select.among(entry.world)? },

    "set_biome" { name: String, layers: BTreeMap<String, f32> } =>
        Edit::SetBiome { name, members: layers.into_iter().collect() },
    "rename_biome" { biome: String, name: String } => Edit::RenameBiome { biome, name },
    "delete_biome" { biome: String } => Edit::DeleteBiome { biome },
    "load_biome" { file: Option<String>, starter: Option<StarterBiome> } => load_biome(entry, file, starter)?,

    "undo" {} => ScriptStep::Undo,
    "redo" {} => ScriptStep::Redo,
}

group! {
    EraseTarget { layer: Option<String>, biome: Option<String>, all: Option<bool> }
}

impl EraseTarget {
    fn action(self) -> anyhow::Result<BrushAction> {
        match (self.layer, self.biome, self.all == Some(true)) {
            (layer, None, all) => Ok(BrushAction::Erase { layer, all }),
            (None, Some(biome), false) => Ok(BrushAction::EraseBiome { biome }),
            _ => bail!("give one of a layer, a biome and \"all\": true"),
        }
    }
}

group! {
    LayerKeys { art: ArtFile, mask: Nullable<String>, settings: FieldChanges<LayerSettings> }
}

impl LayerKeys {
    fn add(mut self, entry: &OpContext, name: String, starter: Option<StarterPlant>) -> anyhow::Result<ScriptStep> {
        let (art, settings) = match (self.art.read(entry)?, starter) {
            (Some(art), None) => (art.clone(), LayerSettings::for_art(&name, &art)),
            (None, Some(starter)) => (starter.art(), LayerSettings { name: name.clone(), ..starter.settings() }),
            _ => bail!("give one of texture, for billboards; mesh; and starter"),
        };
        entry.name_layers_by_id(&mut self.settings.0)?;
        Ok(ScriptStep::Edits(vec![
            Edit::AddLayer { art, settings: Box::new(self.settings.to(&settings)?) },
            Edit::SetMask { layer: name, mask: entry.changed_picture(self.mask, None)? },
        ]))
    }

    fn set(mut self, entry: &OpContext, layer: String) -> anyhow::Result<ScriptStep> {
        let mask = entry.changed_picture(self.mask, layer_named(entry.world, &layer)?.mask.clone())?;
        // New art changes some settings, and the entry's own keys go over those.
        let set_art = self.art.read(entry)?.map(|art| Edit::SetArt { layer: layer.clone(), art });
        let with_art =
            set_art.as_ref().map_or_else(|| Ok(entry.world.clone()), |edit| edit.apply(entry.world, entry.progress))?;
        entry.name_layers_by_id(&mut self.settings.0)?;
        let settings = Box::new(self.settings.to(&layer_named(&with_art, &layer)?.settings)?);
        let rest = [Edit::SetMask { layer: layer.clone(), mask }, Edit::SetLayer { layer, settings }];
        Ok(ScriptStep::Edits(set_art.into_iter().chain(rest).collect()))
    }
}

fn load_plants(entry: &OpContext, layer: String, file: &str) -> anyhow::Result<Edit> {
    let plants = import::read_plants(&entry.path(file))?.on(&entry.world.terrain);
    plants.warnings.iter().for_each(|warning| warn(warning));
    Ok(Edit::AddPlants { layer, plants: plants.value.into() })
}

fn load_biome(entry: &OpContext, file: Option<String>, starter: Option<StarterBiome>) -> anyhow::Result<Edit> {
    Ok(Edit::AddBiomeKit(match (file.map(|file| entry.path(&file)), starter) {
        (Some(path), None) => BiomeKit::from_world(Project::open(&path, entry.progress)?.1)
            .with_context(|| format!("cannot load {}", path.display()))?,
        (None, Some(starter)) => starter.kit(),
        _ => bail!("give either a file or a starter"),
    }))
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
struct PlantSelectionKeys {
    layer: Option<String>,
    #[schemars(with = "Option<Vec<[f32; 2]>>")]
    area: Option<Vec<Vec2>>,
    #[schemars(with = "Option<Vec<[f32; 2]>>")]
    at: Option<Vec<Vec2>>,
}

impl PlantSelectionKeys {
    fn among(self, world: &World) -> anyhow::Result<Selection> {
        Ok(Selection::of_plants(match self {
            Self { layer: Some(layer), area: None, at: Some(points) } => vec![(layer, PlantFilter::Near(points))],
            Self { layer: Some(layer), area: Some(polygon), at: None } => vec![(layer, PlantFilter::Area(polygon))],
            Self { layer: None, area: Some(polygon), at: None } => {
                let visible = world.layers.iter().filter(|layer| layer.settings.visible);
                visible.map(|layer| (layer.name().to_owned(), PlantFilter::Area(polygon.clone()))).collect()
            }
            _ => bail!("select takes an area, with or without a layer, or a layer and the points it is at"),
        }))
    }
}
