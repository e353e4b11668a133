//! Godot's own file formats. A project needs no import step for them, and a game pack includes them by itself.
//!
//! Godot resolves relative paths only in text files, so bulk goes into binary files that name no others.

mod binary;
mod mesh;
mod node;
mod node_ids;
mod text;
mod texture;
mod variant;

pub use binary::{binary_resource_file, compressed_resource_file};
pub use mesh::{MeshSurface, array_mesh};
pub use node::{SceneNode, SiblingNames};
pub use text::{scene_file, text_resource_file};
pub use texture::{Channels, texture, texture_array, webp};
pub use variant::{Resource, Variant};
