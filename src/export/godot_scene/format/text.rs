//! Text scenes (`.tscn`) and resources (`.tres`).

use std::fmt::Debug;

use base64::prelude::{BASE64_STANDARD, Engine};
use bytemuck::cast_slice;

use super::node::{NodeSource, SceneNode};
use super::node_ids::NodeIds;
use super::variant::{References, Resource, Variant, transform_floats};

/// The first version with bytes in Base64.
const FORMAT: u32 = 4;

/// The file for a scene, which is to lie at `path` in the level's folder.
pub fn scene_file(root: &SceneNode, path: &str) -> String {
    let mut references = References::default();
    root.add_references(&mut references);
    let mut text = format!("[gd_scene format={FORMAT}]\n\n") + &declarations(&references, path);
    root.write(None, &references, &mut NodeIds::default(), &mut text);
    text
}

/// Like [`scene_file`]. `resource` must hold no others: Godot's editor takes those for edited, and saves the file anew.
pub fn text_resource_file(resource: &Resource, path: &str) -> String {
    let mut references = References::default();
    for (_, value) in &resource.properties {
        references.add(value);
    }
    debug_assert!(references.internal.is_empty(), "{path} holds other resources");
    format!(
        "[gd_resource type=\"{}\" format={FORMAT}]\n\n{}\n[resource]\n{}",
        resource.class,
        declarations(&references, path),
        assignments(&resource.properties, &references)
    )
}

fn declarations(references: &References, own_path: &str) -> String {
    let mut text = String::new();
    let to_level_folder = "../".repeat(own_path.matches('/').count());
    for (number, &(class, path)) in references.external.iter().enumerate() {
        let path = quoted(&if path.contains("://") { path.to_owned() } else { format!("{to_level_folder}{path}") });
        text += &format!("[ext_resource type=\"{class}\" path={path} id=\"{number}\"]\n");
    }
    for (number, resource) in references.internal.iter().enumerate() {
        text += &format!("\n[sub_resource type=\"{}\" id=\"{number}\"]\n", resource.class);
        text += &assignments(&resource.properties, references);
    }
    text
}

fn assignments(properties: &[(String, Variant)], references: &References) -> String {
    properties.iter().map(|(name, value)| format!("{name} = {}\n", literal(value, references))).collect()
}

impl SceneNode {
    fn add_references<'a>(&'a self, references: &mut References<'a>) {
        if let NodeSource::Scene(scene) = &self.source {
            references.add(scene);
        }
        for (_, value) in &self.properties {
            references.add(value);
        }
        for child in &self.children {
            child.add_references(references);
        }
    }

    /// `parent` is a path from the root, and an id. The root has none.
    fn write(&self, parent: Option<(&str, u64)>, references: &References, ids: &mut NodeIds, text: &mut String) {
        let (parent, parent_id) = parent.unzip();
        let id = ids.assign(self, parent_id);
        *text += &format!("\n[node name={}", quoted(&self.name));
        if let NodeSource::Class(class) = self.source {
            *text += &format!(" type=\"{class}\"");
        }
        if let Some(parent) = parent {
            *text += &format!(" parent={}", quoted(parent));
        }
        *text += &format!(" unique_id={id}");
        if let Some(group) = self.group {
            *text += &format!(" groups=[\"{group}\"]");
        }
        if let NodeSource::Scene(scene) = &self.source {
            *text += &format!(" instance={}", literal(scene, references));
        }
        *text += "]\n";
        *text += &assignments(&self.properties, references);
        let path = match parent {
            None => ".".to_owned(),
            Some(".") => self.name.clone(),
            Some(parent) => format!("{parent}/{}", self.name),
        };
        for child in &self.children {
            child.write(Some((&path, id)), references, ids, text);
        }
    }
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', "\\\\").replace('"', "\\\""))
}

fn constructor(name: &str, numbers: &[impl Debug]) -> String {
    format!("{name}({})", joined(numbers.iter().map(|number| format!("{number:?}"))))
}

fn joined(items: impl Iterator<Item = String>) -> String {
    items.collect::<Vec<String>>().join(", ")
}

fn literal(value: &Variant, references: &References) -> String {
    match value {
        Variant::Bool(flag) => flag.to_string(),
        Variant::Int(number) => number.to_string(),
        Variant::Float(number) => format!("{number:?}"),
        Variant::String(text) => quoted(text),
        Variant::Vector2(vector) => constructor("Vector2", &vector.to_array()),
        Variant::Vector2i(vector) => constructor("Vector2i", &vector.to_array()),
        Variant::Vector3(vector) => constructor("Vector3", &vector.to_array()),
        Variant::Vector3i(vector) => constructor("Vector3i", &vector.to_array()),
        Variant::Aabb(aabb) => constructor("AABB", cast_slice::<_, f32>(&[aabb.min, aabb.size()])),
        Variant::Transform(transform) => constructor("Transform3D", &transform_floats(transform)),
        Variant::Colour(colour) => constructor("Color", &colour.extend(1.0).to_array()),
        Variant::Array(items) => format!("[{}]", joined(items.iter().map(|item| literal(item, references)))),
        Variant::Dictionary(entries) => {
            let entry = |(key, item): &(Variant, Variant)| {
                format!("{}: {}", literal(key, references), literal(item, references))
            };
            format!("{{{}}}", joined(entries.iter().map(entry)))
        }
        Variant::Bytes(items) => format!("PackedByteArray(\"{}\")", BASE64_STANDARD.encode(items)),
        Variant::Ints(items) => constructor("PackedInt32Array", items),
        Variant::Longs(items) => constructor("PackedInt64Array", items),
        Variant::Floats(items) => constructor("PackedFloat32Array", items),
        Variant::Vector3s(items) => constructor("PackedVector3Array", cast_slice::<_, f32>(items)),
        Variant::Resource(resource) => format!("SubResource(\"{}\")", references.internal_number(resource)),
        Variant::External { path, .. } => format!("ExtResource(\"{}\")", references.external_number(path)),
    }
}
