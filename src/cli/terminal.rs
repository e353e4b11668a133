//! What the command line prints.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};

use super::interrupt;
use crate::progress::Progress;

const TICK: Duration = Duration::from_millis(100);
const BAR_STEPS: u64 = 1000;

/// Runs `work` with a progress bar. Ctrl+C cancels it, and waits for it to clear up.
pub fn with_progress<T>(label: &str, work: impl FnOnce(&Progress) -> T) -> T {
    let progress = Arc::new(Progress::default());
    interrupt::cancelling(&progress, || with_bar(label, &progress, work))
}

/// The same for work that writes nothing, which Ctrl+C need not wait for.
pub fn with_progress_read_only<T>(label: &str, work: impl FnOnce(&Progress) -> T) -> T {
    with_bar(label, &Progress::default(), work)
}

/// Shows the bar if stderr is a terminal and the work lasts long enough to need one.
fn with_bar<T>(label: &str, progress: &Progress, work: impl FnOnce(&Progress) -> T) -> T {
    if !io::stderr().is_terminal() {
        return work(progress);
    }
    thread::scope(|scope| {
        let (_working, finished) = mpsc::channel::<()>();
        scope.spawn(move || {
            let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}%")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            let bar = ProgressBar::new(BAR_STEPS).with_style(style).with_message(label.to_owned());
            while finished.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
                bar.set_position((progress.fraction().unwrap_or(0.0) * BAR_STEPS as f32) as u64);
            }
            bar.finish_and_clear();
        });
        work(progress)
    })
}

/// Prints a command's result, as JSON or in words.
pub fn print(as_json: bool, report: &serde_json::Value, words: &str) -> anyhow::Result<()> {
    if as_json { line(&report.to_string()) } else { line(words) }
}

pub fn line(text: &str) -> anyhow::Result<()> {
    stream(|out| writeln!(out, "{text}"))
}

/// Prints what `write` writes. A reader that has gone away, as `head` does, is no failure: the work is done.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> anyhow::Result<()> {
    let mut out = BufWriter::new(io::stdout());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

pub fn warn(warning: &str) {
    drop(writeln!(io::stderr(), "warning: {warning}"));
}

pub fn fail(error: &anyhow::Error) -> ExitCode {
    interrupt::exit_if_pressed();
    drop(writeln!(io::stderr(), "error: {error:#}"));
    ExitCode::FAILURE
}

pub fn warn_of(sentences: impl IntoIterator<Item = impl AsRef<str>>) {
    for sentence in sentences {
        warn(sentence.as_ref());
    }
}
