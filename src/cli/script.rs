//! Turns a script's entries into [`Edit`] values, reading the files that they name. See `docs/scripts.md`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, anyhow, bail};
use glam::Vec2;
use serde::Deserialize;
use serde_json::Value;

use super::keys::Keys;
use super::terminal::warn;
use crate::edit::{Action, BiomeKit, Brush, Edit, Selection, Which, layer_named};
use crate::import::{self, HeightmapOptions, MeshOptions, Placement, RawLayout};
use crate::progress::Progress;
use crate::project::Project;
use crate::world::{Art, LayerSettings, Picture, World};

const OPS: &str = "add_layer, set_layer, duplicate_layer, delete_layer, paint, fill, erase, clear, thin, set_cell, resize, \
    reapply, place, load_plants, density_map, transform_plants, delete_plants, set_biome, rename_biome, delete_biome, \
    load_biome, sculpt, import_heightmap, undo, redo";

pub struct Script<'a> {
    /// Paths are relative to this.
    pub folder: &'a Path,
}

impl Script<'_> {
    /// The edits that one entry stands for; together they are one step.
    pub fn edits(&self, op: &str, keys: &mut Keys, world: &World, progress: &Progress) -> anyhow::Result<Vec<Edit>> {
        Ok(vec![match op {
            "add_layer" | "set_layer" => return self.layer_edits(op == "add_layer", keys, world),
            "duplicate_layer" => Edit::DuplicateLayer { layer: keys.required("layer")?, name: keys.optional("name")? },
            "delete_layer" => Edit::DeleteLayer { layer: keys.required("layer")? },

            "fill" => Edit::Everywhere(keys.rest_as_variant("paint")?),
            "clear" => Edit::Everywhere(keys.rest_as_variant("erase")?),
            "paint" | "erase" | "thin" | "set_cell" | "resize" | "reapply" | "sculpt" => stroke(op, keys)?,

            "place" => Edit::Place {
                layer: keys.required("layer")?,
                at: keys.required("at")?,
                cell: keys.optional("cell")?.unwrap_or_default(),
            },
            "load_plants" => {
                let plants = import::read_plants(&self.path(keys, "file")?)?.on(&world.terrain);
                plants.warnings.iter().for_each(|warning| warn(warning));
                Edit::AddPlants { layer: keys.required("layer")?, plants: plants.value.into() }
            }
            "density_map" => Edit::SetDensityMap {
                layer: keys.required("layer")?,
                map: self.picture(&keys.required::<String>("picture")?)?,
                density: keys.required("density")?,
                cell: keys.optional("cell")?.unwrap_or_default(),
            },
            "transform_plants" => Edit::TransformPlants { selection: selection(keys, world)?, transform: keys.rest()? },
            "delete_plants" => Edit::DeletePlants { selection: selection(keys, world)? },

            "set_biome" => {
                let members: BTreeMap<String, f32> = keys.required("layers")?;
                Edit::SetBiome { name: keys.required("name")?, members: members.into_iter().collect() }
            }
            "rename_biome" => Edit::RenameBiome { biome: keys.required("biome")?, name: keys.required("name")? },
            "delete_biome" => Edit::DeleteBiome { biome: keys.required("biome")? },
            "load_biome" => {
                let path = self.path(keys, "file")?;
                let kit = BiomeKit::from_world(Project::open(&path, progress)?.1);
                Edit::AddBiomeKit(kit.with_context(|| format!("cannot load {}", path.display()))?)
            }

            "import_heightmap" => {
                let raw = keys
                    .optional::<String>("raw")?
                    .map(|raw| raw.parse::<RawLayout>().map_err(|cause| anyhow!("raw: {cause}")));
                let raster = import::read_raster(&self.path(keys, "file")?, raw.transpose()?)?;
                Edit::ReplaceTerrain(keys.rest::<HeightmapOptions>()?.terrain(&raster, progress)?)
            }
            _ => bail!("unknown op; the ops are {OPS}"),
        }])
    }

    fn path(&self, keys: &mut Keys, key: &str) -> anyhow::Result<PathBuf> {
        Ok(import::resolve(self.folder, &keys.required::<String>(key)?))
    }

    fn picture(&self, name: &str) -> anyhow::Result<Arc<Picture>> {
        Ok(Arc::new(import::read_picture(&import::resolve(self.folder, name))?))
    }

    fn layer_edits(&self, is_new: bool, keys: &mut Keys, world: &World) -> anyhow::Result<Vec<Edit>> {
        let layer: String = keys.required(if is_new { "name" } else { "layer" })?;
        let (art, mask) = (self.art(keys)?, keys.optional::<Option<String>>("mask")?);
        let mask = mask.map(|name| name.map(|name| self.picture(&name)).transpose()).transpose()?;
        let set_mask = mask.map(|mask| Edit::SetMask { layer: layer.clone(), mask });
        name_layers_by_id(keys, world)?;

        if is_new {
            let art = art.context("give a texture, for billboards, or a mesh")?;
            let settings = Box::new(keys.rest_over(&LayerSettings::for_art(&layer, &art))?);
            return Ok([Edit::AddLayer { art, settings }].into_iter().chain(set_mask).collect());
        }
        // New art changes some settings, and the entry's own keys go over those.
        let set_art = art.map(|art| Edit::SetArt { layer: layer.clone(), art });
        let with_art =
            set_art.as_ref().map_or_else(|| Ok(world.clone()), |edit| edit.apply(world, &Progress::default()))?;
        let settings = Box::new(keys.rest_over(&*layer_named(&with_art, &layer)?.settings)?);
        Ok(set_art.into_iter().chain(set_mask).chain([Edit::SetLayer { layer, settings }]).collect())
    }

    fn art(&self, keys: &mut Keys) -> anyhow::Result<Option<Art>> {
        let mesh = match (keys.optional::<String>("texture")?, keys.optional::<String>("mesh")?) {
            (None, None) => return Ok(None),
            (Some(texture), None) => return Ok(Some(Art::Billboard(self.picture(&texture)?))),
            (None, Some(mesh)) => mesh,
            (Some(_), Some(_)) => bail!("give a texture or a mesh, not both; mesh_textures replaces a mesh's textures"),
        };
        let substitutes: BTreeMap<String, String> = keys.optional("mesh_textures")?.unwrap_or_default();
        let substitutes =
            substitutes.into_iter().map(|(name, file)| (name, import::resolve(self.folder, &file))).collect();
        let imported = import::read_mesh(
            &import::resolve(self.folder, &mesh),
            &MeshOptions { substitutes, ..MeshOptions::default() },
        )?;
        imported
            .warnings()
            .for_each(|warning| warn(&format!("{mesh}: {warning}. mesh_textures can name a file for it")));
        let placement = Placement {
            scale: keys.optional("mesh_scale")?.unwrap_or(1.0),
            up: keys.optional("up_axis")?.unwrap_or_default(),
            pivot_to_base: keys.optional("pivot_to_base")?.unwrap_or_default(),
        };
        Ok(Some(Art::Mesh(Arc::new(placement.apply(&imported.mesh)?))))
    }
}

fn stroke(op: &str, keys: &mut Keys) -> anyhow::Result<Edit> {
    if keys.optional("everywhere")? == Some(true) {
        return Ok(Edit::Everywhere(keys.rest_as_variant::<Action>(op)?));
    }
    let (path, radius_m) = (keys.required("path")?, keys.required("radius")?);
    let brush = Brush::round(radius_m, keys.optional("hardness")?.unwrap_or(Brush::DEFAULT_HARDNESS));
    Ok(Edit::Stroke { action: keys.rest_as_variant(op)?, brush, path })
}

/// Scripts give `rules.keep_away` layers by name, and the world keeps them by id.
fn name_layers_by_id(keys: &mut Keys, world: &World) -> anyhow::Result<()> {
    let rules = keys.get_mut("rules").and_then(|rules| rules.get_mut("keep_away")?.as_array_mut());
    for layer in rules.into_iter().flatten().filter_map(|rule| rule.get_mut("layer")) {
        let name = layer.as_str().context("keep_away gives each layer by its name")?;
        *layer = Value::from(layer_named(world, name)?.id.0);
    }
    Ok(())
}

fn selection(keys: &mut Keys, world: &World) -> anyhow::Result<Selection> {
    #[derive(Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Select {
        layer: Option<String>,
        area: Option<Vec<Vec2>>,
        at: Option<Vec<Vec2>>,
    }
    Ok(Selection(match keys.required("select")? {
        Select { layer: Some(layer), area: None, at: Some(points) } => vec![(layer, Which::Near(points))],
        Select { layer: Some(layer), area: Some(polygon), at: None } => vec![(layer, Which::Area(polygon))],
        Select { layer: None, area: Some(polygon), at: None } => {
            let visible = world.layers.iter().filter(|layer| layer.settings.visible);
            visible.map(|layer| (layer.name().to_owned(), Which::Area(polygon.clone()))).collect()
        }
        _ => bail!("select takes an area, with or without a layer, or a layer and the points it is at"),
    }))
}
