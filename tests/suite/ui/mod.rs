//! The real editor, through egui_kittest.

mod camera;
mod files;
mod finish;
mod land;
mod scene;
mod tools;
mod workflow;

use crate::support::user::User;
