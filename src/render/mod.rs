//! A world and a camera into a texture. It reads the world and never changes it.
//!
//! A frame has three stages. `frame` extracts what the others read; `stages` prepares the terrain, roads,
//! plants and objects for it, and then draws them in the shadow, reflection and main passes.

mod cache;
mod camera;
mod cascades;
mod changes;
mod error;
mod frame;
mod frame_uniform;
mod gpu;
mod height_quadtree;
mod instancing;
mod layouts;
mod mirror;
mod objects;
mod options;
mod pass;
mod pass_resources;
mod pipelines;
mod plants;
mod quality;
mod rebuild;
mod render_target;
mod renderer;
mod roads;
mod screenshot;
mod shader_types;
mod shaders;
mod shadow_cache;
mod stages;
mod terrain;
mod water;
mod wgsl_struct;

pub use camera::{Camera, View};
pub use error::RenderError;
pub use gpu::{Gpu, device_descriptor};
pub use options::{Overlay, RenderOptions};
pub use quality::Quality;
pub use renderer::Renderer;
pub use screenshot::Screenshot;
pub use stages::RenderStats;
