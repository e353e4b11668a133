//! The SQLite container: opening it safely, and knowing that it is ours.

use std::path::Path;
use std::time::Duration;

use rusqlite::{Connection, OpenFlags};

use super::{ProjectProblem, format};

/// "SWRD".
const APPLICATION_ID: i32 = 0x5357_5244;
pub const PAGE_BYTES: usize = 32_768;
pub const BUSY_TIMEOUT: Duration = Duration::from_secs(10);

/// Opens an existing file for writing where that is allowed, which lets SQLite roll back a killed save.
pub fn connect(path: &Path) -> Result<Connection, ProjectProblem> {
    if !path.metadata()?.is_file() {
        return Err(ProjectProblem::NotAProject);
    }
    let database =
        Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX)?;
    database.busy_timeout(BUSY_TIMEOUT)?;
    Ok(database)
}

/// Lays out an empty file. It has no journal, because nobody sees it until it is complete.
pub fn initialise(database: &Connection) -> Result<(), ProjectProblem> {
    Ok(database.execute_batch(&format!(
        "PRAGMA page_size = {PAGE_BYTES}; PRAGMA auto_vacuum = FULL; PRAGMA journal_mode = OFF; PRAGMA synchronous = OFF;
         PRAGMA application_id = {APPLICATION_ID};
         CREATE TABLE blobs (key INTEGER PRIMARY KEY, checksum INTEGER NOT NULL, data BLOB NOT NULL);"
    ))?)
}

/// Refuses a file that is not ours, or that this release cannot read.
pub fn check_version(database: &Connection) -> Result<(), ProjectProblem> {
    let version: i32 = pragma(database, "user_version")?;
    if pragma::<i32>(database, "application_id")? != APPLICATION_ID || version < 1 {
        return Err(ProjectProblem::NotAProject);
    }
    if version as u32 > format::VERSION { Err(ProjectProblem::Newer(version as u64)) } else { Ok(()) }
}

pub fn pragma<T: rusqlite::types::FromSql>(database: &Connection, name: &str) -> Result<T, ProjectProblem> {
    Ok(database.pragma_query_value(None, name, |row| row.get(0))?)
}
