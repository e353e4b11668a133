//! What the reader and the writer of Freeworld3D's `world.xml` share.

/// The attributes of `<Skymesh>`, in the order of [`crate::world::SKYBOX_FACES`].
pub const SKYBOX_XML_NAMES: [&str; 6] = ["TexLeft", "TexFront", "TexRight", "TexBack", "TexUp", "TexDown"];
