//! Clears away what a killed save leaves beside a project.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{ProjectProblem, database};
use crate::scratch;

/// How the folder in which a new file is written starts its name.
pub const SAVING_PREFIX: &str = ".sward-saving-";

/// Removes half-written files and a spent journal. What is in use, or cannot be removed now, stays for next time.
pub fn clear_beside(project: &Path) {
    if let Some(folder) = project.parent() {
        scratch::remove_abandoned(folder, SAVING_PREFIX);
    }
    drop(remove_spent_journal(project, Duration::ZERO));
}

/// Before `project` is replaced: its journal belongs to the old file, and SQLite would play it into the new one.
pub fn retire_journal(project: &Path) -> Result<(), ProjectProblem> {
    match remove_spent_journal(project, database::BUSY_TIMEOUT) {
        Err(ProjectProblem::Busy) => Err(ProjectProblem::Busy),
        // The old file is gone or unreadable, so the journal has nothing to mend.
        Err(_) if journal_of(project).exists() => Ok(fs::remove_file(journal_of(project))?),
        _ => Ok(()),
    }
}

/// Locking waits for a live save and rolls back a dead one, so a journal that is still there then is spent.
fn remove_spent_journal(project: &Path, patience: Duration) -> Result<(), ProjectProblem> {
    let journal = journal_of(project);
    if !journal.exists() {
        return Ok(());
    }
    let database = database::connect(project)?;
    database.busy_timeout(patience)?;
    database.execute_batch("BEGIN EXCLUSIVE")?;
    if journal.exists() {
        fs::remove_file(journal)?;
    }
    Ok(())
}

fn journal_of(project: &Path) -> PathBuf {
    let mut journal = project.as_os_str().to_owned();
    journal.push("-journal");
    journal.into()
}
