//! The log that a user can attach to a report. Code writes to it with `tracing`'s macros.
//!
//! `SWARD_LOG` chooses what is kept, as `debug` or `sward=debug,wgpu=info` does.

use std::io;
use std::panic;
use std::path::Path;

use tracing::Level;
use tracing_appender::rolling::{RollingFileAppender, Rotation};
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt::MakeWriter;
use tracing_subscriber::fmt::format::FmtSpan;
use tracing_subscriber::prelude::*;

const FILTER_VARIABLE: &str = "SWARD_LOG";
const DAYS_KEPT: usize = 7;

/// Logs to a file for each day in `folder`, panics included.
pub fn start_in_folder(folder: &Path) -> anyhow::Result<()> {
    std::fs::create_dir_all(folder)?;
    let files = RollingFileAppender::builder()
        .rotation(Rotation::DAILY)
        .filename_prefix("sward")
        .filename_suffix("log")
        .max_log_files(DAYS_KEPT)
        .build(folder)?;
    let usual = Targets::new().with_default(Level::WARN).with_target("sward", Level::INFO);
    start(files, chosen_filter()?.unwrap_or(usual))?;
    let print_panic = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        tracing::error!("{panic}\n{}", std::backtrace::Backtrace::force_capture());
        print_panic(panic);
    }));
    Ok(())
}

/// Logs to stderr, if the user has asked for a log.
pub fn start_on_stderr() -> anyhow::Result<()> {
    chosen_filter()?.map_or(Ok(()), |filter| start(io::stderr, filter))
}

fn chosen_filter() -> anyhow::Result<Option<Targets>> {
    let Ok(text) = std::env::var(FILTER_VARIABLE) else { return Ok(None) };
    let filter = text.parse().map_err(|error| anyhow::anyhow!("{FILTER_VARIABLE} is {text:?}: {error}"))?;
    Ok(Some(filter))
}

fn start(writer: impl for<'a> MakeWriter<'a> + Send + Sync + 'static, filter: Targets) -> anyhow::Result<()> {
    let lines = tracing_subscriber::fmt::layer().with_writer(writer).with_span_events(FmtSpan::CLOSE);
    tracing_subscriber::registry().with(lines).with(filter).try_init()?;
    tracing::info!(version = env!("CARGO_PKG_VERSION"), os = std::env::consts::OS, "started");
    Ok(())
}
