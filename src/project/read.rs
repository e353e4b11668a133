//! Opening: every row is checked, and a file with any damage is only ever opened as a salvage.

use std::path::Path;

use rusqlite::{Connection, OptionalExtension};

use super::assemble::{AssembledWorld, assemble};
use super::format::{Blob, RowKey};
use super::{ProjectProblem, database, litter};
use crate::progress::Progress;

/// How many damaged parts a message names.
const NAMED_LOSSES: usize = 5;

pub fn whole(path: &Path, progress: &Progress) -> Result<AssembledWorld, ProjectProblem> {
    let database = database::connect(path)?;
    // One read transaction, so that a save by someone else is seen whole or not at all.
    database.execute_batch("BEGIN")?;
    database::check_version(&database)?;
    let length = path.metadata()?.len();
    let pages: u32 = database::pragma(&database, "page_count")?;
    let page_bytes: u32 = database::pragma(&database, "page_size")?;
    if length < u64::from(pages) * u64::from(page_bytes) {
        return Err(ProjectProblem::Damaged("it is cut short".into()));
    }

    progress.begin(length as usize);
    let mut index_report = String::new();
    let mut assembled = assemble(&manifest(&database)?.data, progress, |sink| {
        let mut query = database.prepare("SELECT key, checksum, data FROM blobs")?;
        for blob in query.query_map([], blob_from_row)? {
            sink(blob?)?;
        }
        index_report = database::pragma(&database, "quick_check")?;
        Ok(())
    })?;
    if assembled.losses.is_empty() && index_report != "ok" {
        assembled.losses.push("its index is corrupt".into());
    }
    if !assembled.losses.is_empty() {
        return Err(ProjectProblem::Damaged(summary(assembled.losses)));
    }
    drop(database);
    litter::clear_beside(path);
    Ok(assembled)
}

fn manifest(database: &Connection) -> Result<Blob, ProjectProblem> {
    let mut query = database.prepare("SELECT key, checksum, data FROM blobs WHERE key = ?")?;
    for key in [RowKey::Manifest, RowKey::SpareManifest] {
        if let Some(blob) = query.query_row([key.to_integer()], blob_from_row).optional()?.filter(Blob::is_intact) {
            return Ok(blob);
        }
    }
    Err(ProjectProblem::Damaged("its settings cannot be read".into()))
}

fn blob_from_row(row: &rusqlite::Row) -> rusqlite::Result<Blob> {
    Ok(Blob { key: row.get(0)?, checksum: row.get(1)?, data: row.get(2)? })
}

fn summary(mut losses: Vec<String>) -> String {
    if losses.len() > NAMED_LOSSES {
        let more = losses.drain(NAMED_LOSSES..).count();
        losses.push(format!("and {more} more"));
    }
    losses.join("; ")
}
