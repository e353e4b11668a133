//! Saving: either a whole new file, swapped in when complete, or the changed rows in one transaction.

use std::fs::{self, File};
use std::io;
use std::path::Path;

use glam::UVec2;
use rayon::prelude::*;
use rusqlite::{Connection, OptionalExtension, TransactionBehavior};

use super::blob::{self, Blob, Key};
use super::manifest::{self, FORMAT_VERSION, Manifest};
use super::{Existing, Problem, Revision, database};
use crate::progress::Progress;
use crate::world::{Assets, Grid, HeightTile, MaskTile, Mesh, Object, Picture, Plant, World};

/// Rows are packed in batches of about this much memory, while the batch before is being written.
const BATCH_BYTES: usize = 8 << 20;

/// What a row is to hold.
enum Content<'a> {
    Nothing,
    Json(&'a [u8]),
    Picture(&'a Picture),
    Mesh(&'a Mesh),
    Heights(&'a HeightTile),
    Plants(&'a [Plant]),
    Mask(&'a MaskTile),
    Objects(&'a [Object]),
}

impl Content<'_> {
    fn bytes(&self) -> usize {
        match self {
            Self::Nothing | Self::Json(_) => 0,
            Self::Picture(picture) => picture.bytes(),
            Self::Mesh(mesh) => mesh.bytes(),
            Self::Heights(tile) => tile.bytes(),
            Self::Plants(plants) => size_of_val(*plants),
            Self::Mask(tile) => tile.len(),
            Self::Objects(objects) => size_of_val(*objects),
        }
    }

    fn pack(&self) -> io::Result<Option<Vec<u8>>> {
        Ok(Some(match self {
            Self::Nothing => return Ok(None),
            Self::Json(json) => json.to_vec(),
            Self::Picture(picture) => blob::pack::<4>(picture.pixels())?,
            Self::Mesh(mesh) => blob::pack::<4>(&manifest::mesh_words(mesh))?,
            Self::Heights(tile) => blob::pack_heights(tile.heights())?,
            Self::Plants(plants) => blob::pack::<{ size_of::<Plant>() }>(plants)?,
            Self::Mask(tile) => blob::pack::<1>(*tile)?,
            Self::Objects(objects) => blob::pack::<{ size_of::<Object>() }>(objects)?,
        }))
    }
}

pub fn whole(path: &Path, world: &World, existing: Existing, progress: &Progress) -> Result<Revision, Problem> {
    if existing == Existing::Refuse && path.exists() {
        return Err(Problem::Exists);
    }
    let folder = path.parent().ok_or(Problem::Missing)?;
    let staged = tempfile::Builder::new().prefix(".sward-saving-").make_in(folder, |path| File::create_new(path))?;
    let mut staged_database = database::connect(staged.path())?;
    database::initialise(&staged_database)?;
    let revision = transact(&mut staged_database, None, None, world, progress)?;
    drop(staged_database);
    if let Ok(old) = path.metadata() {
        if old.permissions().readonly() {
            return Err(Problem::ReadOnly);
        }
        staged.as_file().set_permissions(old.permissions())?;
    }
    staged.as_file().sync_all()?;

    retire_journal(path)?;
    let persisted = if existing == Existing::Replace { staged.persist(path) } else { staged.persist_noclobber(path) };
    persisted.map_err(|failure| failure.error)?;
    // Windows cannot open a folder, and makes the rename durable by itself.
    #[cfg(unix)]
    File::open(folder)?.sync_all()?;
    Ok(revision)
}

/// A journal left by a killed save belongs to the old file, and SQLite would play it into the new one.
fn retire_journal(path: &Path) -> Result<(), Problem> {
    let mut journal = path.as_os_str().to_owned();
    journal.push("-journal");
    if !Path::new(&journal).exists() {
        return Ok(());
    }
    // Locking waits for a live save, and rolls back a dead one, so the old file is whole without it.
    let locked = database::connect(path).and_then(|old| Ok(old.execute_batch("BEGIN EXCLUSIVE; COMMIT")?));
    match (locked, Path::new(&journal).exists()) {
        (Err(Problem::Busy), _) => Err(Problem::Busy),
        (_, true) => Ok(fs::remove_file(journal)?),
        (_, false) => Ok(()),
    }
}

/// Turns the file, which must still be at `revision`, from `saved` into `world`.
pub fn changes(
    path: &Path,
    revision: Revision,
    saved: Option<&World>,
    world: &World,
    progress: &Progress,
) -> Result<Revision, Problem> {
    let mut database = database::connect(path)?;
    // EXTRA also syncs the folder once the journal is gone, which is the moment of commit.
    database.execute_batch("PRAGMA synchronous = EXTRA; PRAGMA fullfsync = ON")?;
    let saved = saved.filter(|saved| saved.terrain.has_layout_of(&world.terrain));
    let written = transact(&mut database, Some(revision), saved, world, progress);
    if written.is_err() {
        // After a failed write SQLite leaves the roll-back to the next reader; be that reader.
        drop(database::version(&database));
    }
    written
}

fn transact(
    database: &mut Connection,
    expected: Option<Revision>,
    saved: Option<&World>,
    world: &World,
    progress: &Progress,
) -> Result<Revision, Problem> {
    let transaction = database.transaction_with_behavior(TransactionBehavior::Immediate)?;
    let mut table = Table { database: &transaction, seal: 0 };
    if let Some(expected) = expected {
        database::version(&transaction)?;
        if table.stored_seal()? != Some(expected) {
            return Err(Problem::Conflict);
        }
        match saved {
            Some(_) => table.seal = expected.0,
            None => transaction.execute_batch("DELETE FROM blobs")?,
        }
    }

    let assets = Assets::of(world);
    let json = serde_json::to_vec(&Manifest::of(world, &assets)).map_err(io::Error::from)?;
    table.put_all(&changed_rows(saved, world, &assets, &json), progress)?;
    let revision = Revision(table.seal);
    table.put(Key::Seal, Some(Blob::new(Key::Seal, revision.0.to_le_bytes().into())))?;
    transaction.pragma_update(None, "user_version", FORMAT_VERSION)?;
    transaction.commit()?;
    Ok(revision)
}

/// The rows that differ between the two worlds, in key order.
fn changed_rows<'a>(
    saved: Option<&'a World>,
    world: &'a World,
    assets: &'a Assets,
    json: &'a [u8],
) -> Vec<(Key, Content<'a>)> {
    let mut rows = vec![(Key::Manifest, Content::Json(json)), (Key::SpareManifest, Content::Json(json))];

    let old = saved.map(Assets::of).unwrap_or_default();
    let new_pictures = assets.pictures.iter().filter(|(hash, _)| !old.pictures.contains_key(hash));
    rows.extend(new_pictures.map(|(&hash, picture)| (Key::Asset(hash), Content::Picture(picture))));
    let new_meshes = assets.meshes.iter().filter(|(hash, _)| !old.meshes.contains_key(hash));
    rows.extend(new_meshes.map(|(&hash, mesh)| (Key::Asset(hash), Content::Mesh(mesh))));
    rows.extend(old.sizes().filter(|asset| !assets.has(asset.0)).map(|(hash, _)| (Key::Asset(hash), Content::Nothing)));

    rows.extend(changed_tiles(
        saved.map(|saved| saved.sculpted.tiles()),
        Some(world.sculpted.tiles()),
        Key::Heights,
        Content::Heights,
    ));
    rows.extend(changed_tiles(
        saved.map(|saved| saved.scene.objects.cells()),
        Some(world.scene.objects.cells()),
        Key::Objects,
        |cell| Content::Objects(cell),
    ));
    let deleted_layers = saved.iter().flat_map(|saved| &saved.layers).filter(|old| world.layer(old.id).is_none());
    for id in world.layers.iter().chain(deleted_layers).map(|layer| layer.id) {
        let [old, new] = [saved, Some(world)].map(|world| Some(world?.layer(id)?.plants.cells()));
        rows.extend(changed_tiles(old, new, |at| Key::Plants(id, at), |cell| Content::Plants(cell)));
    }
    let deleted_masks = saved.iter().flat_map(|saved| saved.masks()).filter(|old| world.mask(old.0).is_none());
    for (id, _) in world.masks().chain(deleted_masks) {
        let [old, new] = [saved, Some(world)].map(|world| Some(world?.mask(id)?.tiles()));
        rows.extend(changed_tiles(old, new, |at| Key::Mask(id, at), Content::Mask));
    }
    rows.sort_by_key(|(key, _)| key.to_integer());
    rows
}

/// The rows that turn one grid into another; an absent grid is an empty one.
fn changed_tiles<'a, T>(
    old: Option<&Grid<T>>,
    new: Option<&'a Grid<T>>,
    key: impl Fn(UVec2) -> Key,
    content: fn(&'a T) -> Content<'a>,
) -> Vec<(Key, Content<'a>)> {
    let empty = Grid::new(UVec2::ZERO);
    let changes = new.unwrap_or(&empty).changes(old.unwrap_or(&empty));
    changes
        .into_iter()
        .map(|at| (key(at), new.and_then(|new| new.get(at)).map_or(Content::Nothing, |tile| content(tile))))
        .collect()
}

/// The table of blobs, with a running sum of their checksums.
struct Table<'a> {
    database: &'a Connection,
    seal: i64,
}

impl Table<'_> {
    fn stored_seal(&self) -> Result<Option<Revision>, Problem> {
        let query = "SELECT data FROM blobs WHERE key = ?";
        let seal = self.database.query_row(query, [Key::Seal.to_integer()], |row| row.get(0)).optional()?;
        Ok(seal.map(|bytes| Revision(i64::from_le_bytes(bytes))))
    }

    fn put_all(&mut self, mut rows: &[(Key, Content)], progress: &Progress) -> Result<(), Problem> {
        let pack = |(key, content): &(Key, Content)| Ok((*key, content.pack()?.map(|data| Blob::new(*key, data))));
        progress.begin(rows.len());
        let mut packed: Vec<(Key, Option<Blob>)> = Vec::new();
        while !rows.is_empty() || !packed.is_empty() {
            let mut bytes = 0;
            let fitting = rows.iter().take_while(|(_, content)| {
                let had_room = bytes < BATCH_BYTES;
                bytes += content.bytes();
                had_room
            });
            let batch;
            (batch, rows) = rows.split_at(fitting.count());

            let mut next: io::Result<Vec<_>> = Ok(Vec::new());
            rayon::in_place_scope(|scope| {
                scope.spawn(|_| next = batch.par_iter().map(pack).collect());
                progress.advance(packed.len())?;
                packed.drain(..).try_for_each(|(key, blob)| self.put(key, blob))
            })?;
            packed = next?;
        }
        Ok(())
    }

    fn put(&mut self, key: Key, blob: Option<Blob>) -> Result<(), Problem> {
        let key = key.to_integer();
        let mut select = self.database.prepare_cached("SELECT checksum FROM blobs WHERE key = ?")?;
        let old: Option<i64> = select.query_row([key], |row| row.get(0)).optional()?;
        let new = blob.as_ref().map(|blob| blob.checksum);
        self.seal = self.seal.wrapping_sub(old.unwrap_or(0)).wrapping_add(new.unwrap_or(0));
        match blob {
            _ if old == new => 0,
            Some(Blob { checksum, data, .. }) => self
                .database
                .prepare_cached("INSERT OR REPLACE INTO blobs VALUES (?, ?, ?)")?
                .execute((key, checksum, data))?,
            None => self.database.prepare_cached("DELETE FROM blobs WHERE key = ?")?.execute([key])?,
        };
        Ok(())
    }
}
