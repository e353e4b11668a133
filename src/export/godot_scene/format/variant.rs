//! The values that Godot's resources and nodes hold.

use std::sync::Arc;

use glam::{Affine3A, UVec2, UVec3, Vec2, Vec3};

use crate::world::Aabb;

#[derive(Clone)]
pub enum Variant {
    Bool(bool),
    Int(i64),
    Float(f32),
    String(String),
    Vector2(Vec2),
    Vector2i(UVec2),
    Vector3(Vec3),
    Vector3i(UVec3),
    Aabb(Aabb),
    Transform(Affine3A),
    /// sRGB.
    Colour(Vec3),
    Array(Vec<Variant>),
    Dictionary(Vec<(Variant, Variant)>),
    Bytes(Vec<u8>),
    Ints(Vec<u32>),
    Longs(Vec<u64>),
    Floats(Vec<f32>),
    Vector3s(Vec<Vec3>),
    /// Stored in the same file, once for all clones of this value.
    Resource(Arc<Resource>),
    /// Another file, by its path from the level's folder.
    External {
        class: &'static str,
        path: String,
    },
}

impl Variant {
    pub fn external(class: &'static str, path: impl Into<String>) -> Self {
        Self::External { class, path: path.into() }
    }

    pub fn script(name: &str) -> Self {
        Self::external("Script", format!("scripts/{name}.gd"))
    }

    pub fn array(items: impl IntoIterator<Item = impl Into<Self>>) -> Self {
        Self::Array(items.into_iter().map(Into::into).collect())
    }

    pub fn dictionary(entries: impl IntoIterator<Item = (impl Into<Self>, impl Into<Self>)>) -> Self {
        Self::Dictionary(entries.into_iter().map(|(key, value)| (key.into(), value.into())).collect())
    }
}

macro_rules! variant_from {
    ($($source:ty => $kind:ident),* $(,)?) => {$(
        impl From<$source> for Variant {
            fn from(value: $source) -> Self {
                Self::$kind(value.into())
            }
        }
    )*};
}

variant_from! {
    bool => Bool,
    u32 => Int,
    f32 => Float,
    &str => String,
    Vec2 => Vector2,
    UVec2 => Vector2i,
    Vec3 => Vector3,
    UVec3 => Vector3i,
    Aabb => Aabb,
    Affine3A => Transform,
    Vec<u8> => Bytes,
    Vec<u32> => Ints,
    Vec<u64> => Longs,
    Vec<f32> => Floats,
    Vec<Vec3> => Vector3s,
    Resource => Resource,
}

/// An object of one of Godot's resource classes.
#[derive(Clone)]
pub struct Resource {
    pub class: &'static str,
    pub properties: Vec<(String, Variant)>,
}

impl Resource {
    pub fn new(class: &'static str) -> Self {
        Self { class, properties: Vec::new() }
    }

    /// A plain resource, which holds only metadata for the level's scripts.
    pub fn data() -> Self {
        Self::new("Resource")
    }

    pub fn material(shader: &str) -> Self {
        Self::new("ShaderMaterial").with("shader", Variant::external("Shader", format!("shaders/{shader}.gdshader")))
    }

    pub fn with(mut self, name: &str, value: impl Into<Variant>) -> Self {
        self.properties.push((name.to_owned(), value.into()));
        self
    }

    pub fn with_meta(self, name: &str, value: impl Into<Variant>) -> Self {
        self.with(&format!("metadata/{name}"), value)
    }

    pub fn with_uniform(self, name: &str, value: impl Into<Variant>) -> Self {
        self.with(&format!("shader_parameter/{name}"), value)
    }
}

/// The resources that some values refer to, each once.
#[derive(Default)]
pub(super) struct References<'a> {
    /// The class and path of each.
    pub external: Vec<(&'static str, &'a str)>,
    /// Each comes after those that it refers to.
    pub internal: Vec<&'a Resource>,
}

impl<'a> References<'a> {
    pub fn add(&mut self, value: &'a Variant) {
        match value {
            Variant::Array(items) => {
                for item in items {
                    self.add(item);
                }
            }
            Variant::Dictionary(entries) => {
                for (_, item) in entries {
                    self.add(item);
                }
            }
            Variant::Resource(resource) => self.add_resource(resource),
            Variant::External { class, path } if self.external_number(path) == self.external.len() => {
                self.external.push((class, path));
            }
            _ => {}
        }
    }

    pub fn add_resource(&mut self, resource: &'a Resource) {
        if self.internal_number(resource) == self.internal.len() {
            for (_, value) in &resource.properties {
                self.add(value);
            }
            self.internal.push(resource);
        }
    }

    /// The number that it has, or will have if it is added next.
    pub fn external_number(&self, path: &str) -> usize {
        self.external.iter().take_while(|known| known.1 != path).count()
    }

    pub fn internal_number(&self, resource: &Resource) -> usize {
        self.internal.iter().take_while(|&&known| !std::ptr::eq(known, resource)).count()
    }
}

/// The basis row by row, and then the origin.
pub(super) fn transform_floats(transform: &Affine3A) -> Vec<f32> {
    [&transform.matrix3.transpose().to_cols_array()[..], &transform.translation.to_array()].concat()
}
