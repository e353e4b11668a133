//! Opening: every row is checked, and a file with any damage is only ever opened as a salvage.

use std::collections::HashMap;
use std::path::Path;
use std::sync::mpsc;

use glam::UVec2;
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension};

use super::blob::{self, Blob, Key};
use super::manifest::{FORMAT_VERSION, Manifest};
use super::{Problem, Revision, database};
use crate::progress::Progress;
use crate::world::{CELL_M, HeightTile, LayerId, MaskId, MaskTile, OBJECT_CELL_M, Object, Plant, TILE, World};

/// Rows go to the thread pool in batches of about this much data, while reading goes on.
const BATCH_BYTES: usize = 1 << 20;
/// How many damaged parts a message names.
const NAMED_LOSSES: usize = 5;

/// What could be read from a file, and what could not.
#[derive(Debug)]
pub struct Salvage {
    pub world: World,
    /// In words for the user; empty if the file was whole.
    pub losses: Vec<String>,
}

enum Row {
    Manifest(Vec<u8>),
    Seal(i64),
    Asset(i64, Vec<u32>),
    Heights(UVec2, Vec<f32>),
    Plants(LayerId, UVec2, Vec<Plant>),
    Mask(MaskId, UVec2, Box<MaskTile>),
    Objects(UVec2, Vec<Object>),
}

/// A row with its checksum, or the key of one that is damaged.
type Decoded = Result<(Row, i64), Option<Key>>;

pub fn whole(path: &Path, progress: &Progress) -> Result<(World, Revision), Problem> {
    let database = database::connect(path)?;
    // One read transaction, so that a save by someone else is seen whole or not at all.
    database.execute_batch("BEGIN")?;
    let version = database::version(&database)?;
    let length = path.metadata()?.len();
    if length
        < u64::from(database::pragma::<u32>(&database, "page_count")?)
            * u64::from(database::pragma::<u32>(&database, "page_size")?)
    {
        return Err(Problem::Damaged("it is cut short".into()));
    }

    progress.begin(length as usize);
    let mut index_report = String::new();
    let rows = decode_all(progress, |emit| {
        let mut rows = database.prepare("SELECT key, checksum, data FROM blobs")?;
        rows.query_map([], Blob::from_row)?.try_for_each(|blob| emit(blob?))?;
        index_report = database::pragma(&database, "quick_check")?;
        Ok(())
    })?;
    let (Salvage { world, mut losses }, revision) = assemble(rows, version).map_err(Problem::Damaged)?;
    if losses.is_empty() && index_report != "ok" {
        losses.push("its index is corrupt".into());
    }
    if losses.len() > NAMED_LOSSES {
        let more = losses.drain(NAMED_LOSSES..).count();
        losses.push(format!("and {more} more"));
    }
    if losses.is_empty() { Ok((world, revision)) } else { Err(Problem::Damaged(losses.join("; "))) }
}

pub fn salvage(path: &Path, progress: &Progress) -> Result<Salvage, Problem> {
    let database = database::connect(path)?;
    // With this, SQLite reads a file that is shorter than its header says.
    database.execute_batch("PRAGMA writable_schema = ON; PRAGMA query_only = ON")?;
    // The version itself may be what was damaged; a manifest that is really newer fails to parse.
    let version = database::version(&database).unwrap_or(FORMAT_VERSION);
    progress.begin(path.metadata()?.len() as usize);
    let rows = decode_all(progress, |emit| {
        let mut from = 0;
        while let Some(key) = first_readable_key(&database, from) {
            // A row whose data cannot be reached is passed on empty, so that it is reported as damaged.
            let row = database.query_row("SELECT key, checksum, data FROM blobs WHERE key = ?", [key], Blob::from_row);
            emit(row.unwrap_or(Blob { key, checksum: 0, data: Vec::new() }))?;
            let Some(next) = key.checked_add(1) else { break };
            from = next;
        }
        Ok(())
    })?;
    Ok(assemble(rows, version).map_err(Problem::Unsalvageable)?.0)
}

/// The first key at or after `from`, stepping over pages that cannot be read in ever longer strides.
fn first_readable_key(database: &Connection, mut from: i64) -> Option<i64> {
    let probe = |at: i64| {
        let key = database.query_row("SELECT key FROM blobs WHERE key >= ? LIMIT 1", [at], |row| row.get(0));
        key.optional().ok().filter(|key| key.is_none_or(|key: i64| key >= at))
    };
    let mut stride = 1_i64;
    loop {
        match probe(from.checked_add(stride - 1)?) {
            Some(found) if stride == 1 => return found,
            // The damage ends within the last stride: close in on its end.
            Some(_) => (from, stride) = (from + stride / 2, 1),
            None => stride = stride.checked_mul(2)?,
        }
    }
}

type Emit<'a> = &'a mut dyn FnMut(Blob) -> Result<(), Problem>;

/// Checks and unpacks, on the thread pool, the rows that `read` emits.
fn decode_all(progress: &Progress, read: impl FnOnce(Emit) -> Result<(), Problem>) -> Result<Vec<Decoded>, Problem> {
    let (sender, receiver) = mpsc::channel();
    rayon::in_place_scope(|scope| {
        let (mut batch, mut bytes) = (Vec::new(), 0);
        let dispatch = |batch: Vec<Blob>| {
            let sender = sender.clone();
            scope.spawn(move |_| drop(sender.send(batch.into_par_iter().map(decode).collect::<Vec<_>>())));
        };
        let result = read(&mut |blob| {
            progress.advance(blob.data.len())?;
            bytes += blob.data.len();
            batch.push(blob);
            if bytes >= BATCH_BYTES {
                dispatch(std::mem::take(&mut batch));
                bytes = 0;
            }
            Ok(())
        });
        dispatch(batch);
        result
    })?;
    Ok(receiver.try_iter().flatten().collect())
}

fn decode(blob: Blob) -> Decoded {
    let key = Key::from_integer(blob.key);
    let row = key.filter(|_| blob.is_intact()).and_then(|key| {
        Some(match key {
            Key::Manifest | Key::SpareManifest => Row::Manifest(blob.data),
            Key::Seal => Row::Seal(i64::from_le_bytes(blob.data.try_into().ok()?)),
            Key::Asset(_) => Row::Asset(blob.key, blob::unpack::<4, _>(&blob.data)?),
            Key::Mask(id, at) => Row::Mask(id, at, blob::unpack::<1, u8>(&blob.data)?.try_into().ok()?),
            Key::Objects(at) => Row::Objects(at, blob::unpack::<{ size_of::<Object>() }, _>(&blob.data)?),
            Key::Heights(at) => Row::Heights(at, blob::unpack_heights(&blob.data)?),
            Key::Plants(layer, at) => Row::Plants(layer, at, blob::unpack::<{ size_of::<Plant>() }, _>(&blob.data)?),
        })
    });
    row.map(|row| (row, blob.checksum)).ok_or(key)
}

/// Builds the world from its rows. Fails only if there is no manifest to build on.
fn assemble(rows: Vec<Decoded>, version: i32) -> Result<(Salvage, Revision), String> {
    let (mut json, mut seal, mut sum) = (None, None, 0_i64);
    let (mut asset_rows, mut heights, mut tiles, mut damaged) = (HashMap::new(), Vec::new(), Vec::new(), Vec::new());
    for row in rows {
        let Ok((row, checksum)) = row.map_err(|key| damaged.push(key)) else { continue };
        sum = sum.wrapping_add(if matches!(row, Row::Seal(_)) { 0 } else { checksum });
        match row {
            Row::Manifest(bytes) => json = Some(bytes),
            Row::Seal(value) => seal = Some(value),
            Row::Asset(key, words) => drop(asset_rows.insert(key, words)),
            Row::Heights(at, tile) => heights.push((at, tile)),
            tile => tiles.push(tile),
        }
    }

    let json = json.ok_or("its settings cannot be read")?;
    let manifest = Manifest::parse(&json, version).map_err(|error| format!("its settings cannot be read ({error})"))?;
    let (assets, lost_assets) = manifest.assets(|hash| asset_rows.remove(&Key::Asset(hash).to_integer()));
    let mut world = manifest.bare_world(&assets).map_err(|error| format!("its settings are invalid ({error})"))?;

    let tile = |(at, heights): (UVec2, Vec<f32>)| {
        let rect = world.terrain.tile_rect(at);
        (at, (!rect.is_empty() && rect.area() == heights.len()).then(|| HeightTile::new(rect.size().x, heights)))
    };
    for (at, tile) in heights.into_par_iter().map(tile).collect::<Vec<_>>() {
        match tile {
            Some(tile) => world.sculpted.set_tile(at, tile),
            None => damaged.push(Some(Key::Heights(at))),
        }
    }
    damaged.extend(tiles.into_iter().filter_map(|row| put(&mut world, row).is_none().then_some(None)));
    world.derive();

    let mut losses: Vec<String> = damaged.iter().map(|&key| describe(key, &world)).collect();
    losses.sort();
    if lost_assets > 0 {
        losses.push(format!("a placeholder stands in for {lost_assets} of its textures and meshes"));
    }
    if damaged.is_empty() && seal != Some(sum) {
        losses.push("some of its ground or plants are missing".into());
    }
    Ok((Salvage { world, losses }, Revision(sum)))
}

/// `None` if the world has no place for the row.
fn put(world: &mut World, row: Row) -> Option<()> {
    match row {
        Row::Plants(id, at, plants) => world
            .layers
            .iter_mut()
            .find(|layer| layer.id == id && layer.plants.cells().rect().contains(at))?
            .plants
            .set_cell(at, plants),
        Row::Mask(id, at, tile) => world
            .masks_mut()
            .find(|mask| mask.0 == id && mask.1.tiles().rect().contains(at))?
            .1
            .set_tile(at, Some(*tile)),
        Row::Objects(at, objects) if world.scene.objects.cells().rect().contains(at) => {
            world.scene.objects.set_cell(at, objects)
        }
        _ => return None,
    }
    Some(())
}

fn describe(key: Option<Key>, world: &World) -> String {
    let near = |at: UVec2, side_m: f32| format!("near x {:.0}, z {:.0}", at.x as f32 * side_m, at.y as f32 * side_m);
    let part = match key {
        Some(Key::Asset(_)) => "a texture or mesh".into(),
        Some(Key::Heights(at)) => format!("the ground {}", near(at, TILE as f32 * world.terrain.spacing_m())),
        Some(Key::Plants(id, at)) => {
            format!("the plants of {:?} {}", world.layer(id).map_or("a layer", |layer| layer.name()), near(at, CELL_M))
        }
        Some(Key::Mask(_, at)) => {
            format!("paint, holes or an erosion map {}", near(at, TILE as f32 * world.terrain.spacing_m()))
        }
        Some(Key::Objects(at)) => format!("the objects {}", near(at, OBJECT_CELL_M)),
        Some(Key::Manifest | Key::SpareManifest) => "one of its two copies of the settings".into(),
        Some(Key::Seal) | None => "one of its records".into(),
    };
    format!("{part} cannot be read")
}
