//! Ctrl+C. It ends a command at once, unless the command is writing and has to clear up first.

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{process, thread};

use signal_hook::consts::SIGINT;

use crate::progress::Progress;

/// What shells report for a program that Ctrl+C ended.
const EXIT_STATUS: i32 = 130;
const POLL_INTERVAL: Duration = Duration::from_millis(10);

static IS_PRESSED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);
/// The work to cancel and wait for, if any is under way.
static WRITER: Mutex<Option<Arc<Progress>>> = Mutex::new(None);

/// Handles Ctrl+C from now on. A second press ends the process whatever it is doing.
pub fn watch() -> io::Result<()> {
    signal_hook::flag::register_conditional_shutdown(SIGINT, EXIT_STATUS, Arc::clone(&IS_PRESSED))?;
    signal_hook::flag::register(SIGINT, Arc::clone(&IS_PRESSED))?;
    let watcher = || {
        while !IS_PRESSED.load(Ordering::Relaxed) {
            thread::sleep(POLL_INTERVAL);
        }
        match &*writer() {
            Some(progress) => progress.cancel(),
            None => exit(),
        }
    };
    thread::Builder::new().name("interrupt".into()).spawn(watcher).map(drop)
}

/// Runs `work` so that Ctrl+C cancels `progress` and lets it return.
pub fn cancelling<T>(progress: &Arc<Progress>, work: impl FnOnce() -> T) -> T {
    exit_if_pressed();
    *writer() = Some(Arc::clone(progress));
    let result = work();
    *writer() = None;
    result
}

pub fn exit_if_pressed() {
    if IS_PRESSED.load(Ordering::Relaxed) {
        // Held, so that only one thread prints the message.
        let _writer = writer();
        exit();
    }
}

fn writer() -> MutexGuard<'static, Option<Arc<Progress>>> {
    WRITER.lock().unwrap_or_else(PoisonError::into_inner)
}

fn exit() -> ! {
    drop(writeln!(io::stderr(), "error: cancelled"));
    process::exit(EXIT_STATUS)
}
