//! Every test that goes through Sward's public face. They share one binary, which keeps linking quick.

mod architecture;
mod cli;
mod edits;
mod export;
mod import;
mod model;
mod project;
mod render;
mod support;
mod ui;
mod vegetation;
#[cfg(target_os = "linux")]
mod window;
