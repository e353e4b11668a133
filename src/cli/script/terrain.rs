//! The ops for heights and ground layers.

use anyhow::{anyhow, bail};
use glam::UVec2;
use serde_json::json;

use super::{Edits, Entry, Op};
use crate::edit::{Edit, GroundEdit, TerrainEdit, ground_named};
use crate::import::{self, HeightmapOptions, RawLayout};
use crate::starter::StarterGround;
use crate::world::GroundSettings;

pub const OPS: &[Op] = &[
    ("sculpt", |entry| entry.stroke("sculpt")),
    ("generate", |entry| terrain(TerrainEdit::Generate(entry.keys.rest()?))),
    ("erode", |entry| terrain(TerrainEdit::Erode(entry.keys.rest()?))),
    ("import_heightmap", import_heightmap),
    ("resample", |entry| terrain(TerrainEdit::Resample(entry.keys.required("samples")?))),
    ("crop", crop),
    ("extend", extend),
    ("set_spacing", |entry| terrain(TerrainEdit::SetSpacing(entry.keys.required("spacing")?))),
    ("rescale_heights", |entry| terrain(TerrainEdit::Rescale(entry.keys.required("heights")?))),
    ("add_ground", add_ground),
    ("set_ground", set_ground),
    ("move_ground", |Entry { keys, .. }| {
        ground(GroundEdit::Move { ground: keys.required("ground")?, to: keys.required("to")? })
    }),
    ("paint_ground", |entry| entry.stroke("paint_ground")),
    ("fill_ground", |entry| ground(GroundEdit::Fill { ground: entry.keys.required("ground")? })),
    ("delete_ground", |entry| ground(GroundEdit::Delete { ground: entry.keys.required("ground")? })),
];

fn terrain(edit: TerrainEdit) -> Edits {
    Ok(vec![Edit::Terrain(edit)])
}

fn ground(edit: GroundEdit) -> Edits {
    Ok(vec![Edit::Ground(edit)])
}

fn import_heightmap(entry: &mut Entry) -> Edits {
    let raw = entry
        .keys
        .optional::<String>("raw")?
        .map(|raw| raw.parse::<RawLayout>().map_err(|cause| anyhow!("raw: {cause}")));
    let raster = import::read_raster(&entry.path("file")?, raw.transpose()?)?;
    terrain(TerrainEdit::Replace(entry.keys.rest::<HeightmapOptions>()?.terrain(&raster, entry.progress)?))
}

fn crop(entry: &mut Entry) -> Edits {
    let (first, size, whole): (UVec2, UVec2, _) =
        (entry.keys.required("first")?, entry.keys.required("samples")?, entry.world.terrain.samples());
    anyhow::ensure!(
        first.saturating_add(size).cmple(whole).all(),
        "it reaches past the terrain's {} by {} samples; extend can grow it",
        whole.x,
        whole.y
    );
    let (before, after) = (-first.as_ivec2(), (first + size).as_ivec2() - whole.as_ivec2());
    terrain(TerrainEdit::MoveEdges([before.x, before.y, after.x, after.y]))
}

fn extend(entry: &mut Entry) -> Edits {
    let [west, north, east, south] =
        ["west", "north", "east", "south"].map(|side| entry.keys.optional(side).map(Option::unwrap_or_default));
    terrain(TerrainEdit::MoveEdges([west?, north?, east?, south?]))
}

/// One number for `tiling` stands for both directions.
fn settings_over(entry: &mut Entry, base: &GroundSettings) -> anyhow::Result<Box<GroundSettings>> {
    entry
        .keys
        .get_mut("tiling")
        .into_iter()
        .filter(|tiling| tiling.is_number())
        .for_each(|tiling| *tiling = json!([tiling, tiling]));
    entry.name_layers_by_id()?;
    entry.keys.rest_over(base).map(Box::new)
}

fn add_ground(entry: &mut Entry) -> Edits {
    let (texture, normal_map, settings) =
        match (entry.picture("texture")?, entry.keys.optional::<StarterGround>("starter")?) {
            (Some(texture), None) => (texture, None, GroundSettings::default()),
            (None, Some(starter)) => {
                (starter.pictures()[0].clone(), Some(starter.pictures()[1].clone()), starter.settings())
            }
            _ => bail!("give either a texture or a starter"),
        };
    let (normal_map, name) = (entry.picture_or("normal_map", normal_map)?, entry.keys.required("name")?);
    ground(GroundEdit::Add {
        texture,
        normal_map,
        settings: settings_over(entry, &GroundSettings { name, ..settings })?,
    })
}

fn set_ground(entry: &mut Entry) -> Edits {
    let layer = ground_named(entry.world, &entry.keys.required::<String>("ground")?)?;
    let texture = entry.picture("texture")?.unwrap_or_else(|| layer.texture.clone());
    let normal_map = entry.picture_or("normal_map", layer.normal_map.clone())?;
    ground(GroundEdit::Set {
        ground: layer.name().to_owned(),
        texture,
        normal_map,
        settings: settings_over(entry, &layer.settings)?,
    })
}
