//! Turns a script's entries into [`Edit`] values, reading the files that they name. See `docs/scripts.md`.

mod scene;
mod schema;
mod terrain;
mod vegetation;

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail};
pub use schema::schema;
use serde_json::Value;

use super::keys::Keys;
use super::terminal::warn;
use crate::edit::{Action, Brush, Edit, Shape, ground_named, layer_named};
use crate::import::{self, MeshOptions, Placement};
use crate::progress::Progress;
use crate::world::{Mesh, Picture, World};

/// One entry, with what it is read against.
pub struct Entry<'a> {
    pub keys: &'a mut Keys,
    pub world: &'a World,
    /// Paths are relative to this.
    pub folder: &'a Path,
    pub progress: &'a Progress,
}

/// The edits that an entry stands for; together they are one step.
type Edits = anyhow::Result<Vec<Edit>>;
type Op = (&'static str, fn(&mut Entry) -> Edits);

fn ops() -> impl Iterator<Item = &'static Op> {
    [vegetation::OPS, terrain::OPS, scene::OPS].into_iter().flatten()
}

pub fn op_names() -> impl Iterator<Item = &'static str> {
    ops().map(|op| op.0).chain(["undo", "redo"])
}

impl Entry<'_> {
    pub fn edits(&mut self, op: &str) -> Edits {
        let (_, read) = ops()
            .find(|known| known.0 == op)
            .with_context(|| format!("unknown op; the ops are {}", op_names().collect::<Vec<_>>().join(", ")))?;
        read(self)
    }

    fn path(&mut self, key: &str) -> anyhow::Result<PathBuf> {
        Ok(import::resolve(self.folder, &self.keys.required::<String>(key)?))
    }

    fn read_picture(&self, name: &str) -> anyhow::Result<Arc<Picture>> {
        Ok(Arc::new(import::read_picture(&import::resolve(self.folder, name))?))
    }

    fn picture(&mut self, key: &str) -> anyhow::Result<Option<Arc<Picture>>> {
        self.keys.optional::<String>(key)?.map(|name| self.read_picture(&name)).transpose()
    }

    /// A picture that may be replaced, or removed with `null`; without the key it stays `current`.
    fn picture_or(&mut self, key: &str, current: Option<Arc<Picture>>) -> anyhow::Result<Option<Arc<Picture>>> {
        self.keys
            .optional::<Option<String>>(key)?
            .map_or(Ok(current), |name| name.map(|name| self.read_picture(&name)).transpose())
    }

    fn mesh(&mut self) -> anyhow::Result<Option<Arc<Mesh>>> {
        let Some(mesh) = self.keys.optional::<String>("mesh")? else { return Ok(None) };
        let substitutes: BTreeMap<String, String> = self.keys.optional("mesh_textures")?.unwrap_or_default();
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
            scale: self.keys.optional("mesh_scale")?.unwrap_or(1.0),
            up: self.keys.optional("up_axis")?.unwrap_or_default(),
            pivot_to_base: self.keys.optional("pivot_to_base")?.unwrap_or_default(),
        };
        Ok(Some(Arc::new(placement.apply(&imported.mesh)?)))
    }

    /// A brush action, named as its variant of [`Action`], along a path or everywhere.
    fn stroke(&mut self, action: &str) -> Edits {
        if self.keys.optional("everywhere")? == Some(true) {
            return Ok(vec![Edit::Everywhere(self.keys.rest_as_variant::<Action>(action)?)]);
        }
        let (path, radius_m) = (self.keys.required("path")?, self.keys.required("radius")?);
        let mut brush = Brush::round(radius_m, self.keys.optional("hardness")?.unwrap_or(Brush::DEFAULT_HARDNESS));
        brush.shape = match self.keys.optional::<String>("shape")?.as_deref() {
            None | Some("round") => Shape::Round,
            Some("square") => Shape::Square,
            Some(file) => Shape::Picture(Arc::new(import::read_brush_shape(&import::resolve(self.folder, file))?)),
        };
        let brush = brush.turned_to(self.keys.optional("rotation")?.unwrap_or(0.0));
        Ok(vec![Edit::Stroke { action: self.keys.rest_as_variant(action)?, brush, path }])
    }

    /// Scripts refer to layers by name, and the world keeps them by id.
    fn name_layers_by_id(&mut self) -> anyhow::Result<()> {
        let world = self.world;
        let Some(rules) = self.keys.get_mut("rules") else { return Ok(()) };
        for layer in rules
            .get_mut("keep_away")
            .and_then(Value::as_array_mut)
            .into_iter()
            .flatten()
            .filter_map(|rule| rule.get_mut("layer"))
        {
            *layer = layer_named(world, name_in(layer)?)?.id.0.into();
        }
        rules.pointer_mut("/ground/layer").map_or(Ok(()), |layer| name_ground_by_id(world, layer))
    }
}

fn name_ground_by_id(world: &World, layer: &mut Value) -> anyhow::Result<()> {
    *layer = ground_named(world, name_in(layer)?)?.id.0.into();
    Ok(())
}

fn name_in(value: &Value) -> anyhow::Result<&str> {
    let Value::String(name) = value else { bail!("a layer is given by its name, not as {value}") };
    Ok(name)
}
