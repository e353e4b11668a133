//! `sward info`.

use std::path::PathBuf;

use clap::Args;
use serde_json::{Value, json};

use super::terminal::{print, warn, with_progress};
use crate::import::{self, FileKind, MeshOptions, RawLayout, Units};
use crate::world::{Art, Layer, Object, World};

#[derive(Args)]
pub struct Info {
    file: PathBuf,
    /// The layout of a heightmap with no header, such as 513x257:u16le [default: worked out]
    #[arg(long, value_name = "WxH:TYPE")]
    raw: Option<RawLayout>,
    /// List a project's objects, with their ids
    #[arg(long)]
    objects: bool,
    /// Report as JSON
    #[arg(long)]
    json: bool,
}

impl Info {
    pub fn run(self) -> anyhow::Result<()> {
        let report = self.report()?;
        print(self.json, &report, outline(&report, 0).trim_end())
    }

    fn report(&self) -> anyhow::Result<Value> {
        Ok(match if self.raw.is_some() { FileKind::Elevation } else { FileKind::of(&self.file)? } {
            FileKind::Project => describe_world("project", &super::open(&self.file)?.1, self.objects),
            FileKind::Freeworld => {
                let imported = with_progress("Reading", |progress| import::read_freeworld(&self.file, progress))?;
                imported.warnings.iter().for_each(|warning| warn(warning));
                describe_world("freeworld", &imported.value, self.objects)
            }
            FileKind::Picture | FileKind::Elevation => {
                let raster = import::read_raster(&self.file, self.raw)?;
                json!({
                    "kind": "raster",
                    "width": raster.size.x,
                    "height": raster.size.y,
                    "min": raster.range().min,
                    "max": raster.range().max,
                    "mean": raster.mean(),
                    "corners": raster.corners(),
                    "transparent": raster.transparent,
                    "white": if let Units::Levels(white) = raster.units { Some(white) } else { None },
                    "cell_metres": raster.cell_m,
                    "raw": raster.raw.map(|layout| layout.to_string()),
                })
            }
            FileKind::Mesh => {
                let imported = import::read_mesh(&self.file, &MeshOptions::default())?;
                imported.warnings().for_each(|warning| warn(&warning));
                let mesh = &imported.mesh;
                json!({
                    "kind": "mesh",
                    "triangles": mesh.triangle_count(),
                    "materials": mesh.parts().len(),
                    "textured": !mesh.textures().is_empty(),
                    "missing_textures": imported.missing_textures.keys().collect::<Vec<_>>(),
                    "bounds": mesh.bounds(),
                })
            }
            FileKind::Plants => {
                let file = import::read_plants(&self.file)?;
                json!({"kind": "plants", "cells": file.cells, "plants": file.positions.len(), "attributes": file.attributes.is_some()})
            }
        })
    }
}

/// Layers count the plants that an export has; those under roads and in holes are counted apart.
fn describe_world(kind: &str, whole: &World, list_objects: bool) -> Value {
    let (world, scene) = (whole.without_hidden_plants(), &whole.scene);
    let object = |object: &Object| {
        let (model, layer) =
            (scene.model(object.model).map(|model| &model.name), scene.layer(object.layer).map(|layer| &layer.name));
        json!({"id": object.id, "model": model, "layer": layer, "pose": object.pose()})
    };
    let layer = |layer: &Layer| {
        let art = if matches!(layer.art, Art::Mesh(_)) { "mesh" } else { "billboard" };
        json!({"name": layer.name(), "type": art, "plants": layer.plants.count(), "cells": layer.plants_per_cell()})
    };
    let range = world.terrain.range();
    json!({
        "kind": kind,
        "samples": world.terrain.samples(),
        "spacing": world.terrain.spacing_m(),
        "heights": [range.min, range.max],
        "objects": world.scene.objects.count(),
        "ground_layers": world.ground.len(),
        "ground": world.ground.iter().map(|layer| layer.name()).collect::<Vec<_>>(),
        "models": world.scene.library.iter().map(|model| &model.name).collect::<Vec<_>>(),
        "markers": world.scene.markers.iter().map(|marker| &marker.name).collect::<Vec<_>>(),
        "roads": world.roads.iter().map(|road| road.name()).collect::<Vec<_>>(),
        "water": world.environment.water.as_ref().map(|water| water.level),
        "viewpoints": world.environment.viewpoints,
        "object_list": list_objects.then(|| world.scene.objects.all().map(object).collect::<Vec<_>>()),
        "hidden_plants": whole.plant_count() - world.plant_count(),
        "biomes": world.biomes.iter().map(|biome| &biome.name).collect::<Vec<_>>(),
        "layers": world.layers.iter().map(layer).collect::<Vec<_>>(),
    })
}

/// A report as indented lines of `key: value`, leaving out what is empty.
fn outline(report: &Value, indent: usize) -> String {
    let line = |(key, value): (&String, &Value)| match value {
        Value::Null => String::new(),
        Value::Array(items) if items.is_empty() => String::new(),
        Value::Object(_) => format!("{:indent$}{key}:\n{}", "", outline(value, indent + 2)),
        Value::Array(items) if items[0].is_object() => {
            format!(
                "{:indent$}{key}:\n{}",
                "",
                items.iter().map(|item| outline(item, indent + 2)).collect::<Vec<_>>().join("\n")
            )
        }
        _ => format!("{:indent$}{key}: {}\n", "", plain(value)),
    };
    report.as_object().into_iter().flatten().map(line).collect()
}

fn plain(value: &Value) -> String {
    match value {
        Value::Array(items) => items.iter().map(plain).collect::<Vec<_>>().join(", "),
        Value::String(text) => text.clone(),
        Value::Number(number) if number.is_f64() => (number.as_f64().unwrap_or_default() as f32).to_string(),
        Value::Null => "none".into(),
        other => other.to_string(),
    }
}
