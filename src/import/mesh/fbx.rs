//! FBX through ufbx, whose scenes also stand for OBJ files.

use anyhow::anyhow;
use glam::{Affine3A, DAffine3, Mat3, Vec3, dvec2, dvec3, dvec4};

use super::builder::{MeshBuilder, colour_from_screen, uv_from_bottom_left, vertex_colour};
use super::textures::{SourceMaterial, TextureSource};
use crate::import::text;
use crate::world::Vertex;

const MAX_MEMORY_BYTES: usize = u32::MAX as usize;

pub fn parse(bytes: &[u8]) -> anyhow::Result<MeshBuilder> {
    let scene = load(bytes, ufbx::LoadOpts { file_format: ufbx::FileFormat::Fbx, ..Default::default() })?;
    let axis = |axis: ufbx::CoordinateAxis| {
        let number = axis as usize;
        Vec3::AXES.get(number / 2).map(|&unit| if number.is_multiple_of(2) { unit } else { -unit })
    };
    let axes = &scene.settings.axes;
    let turn = match (axis(axes.right), axis(axes.up), axis(axes.front)) {
        (Some(right), Some(up), Some(front)) => Mat3::from_cols(right, up, front).transpose(),
        _ => Mat3::IDENTITY,
    };
    let mut builder = build_mesh(&scene)?;
    builder.conversion = Affine3A::from_mat3(turn * scene.settings.unit_meters as f32);
    Ok(builder)
}

pub fn load(bytes: &[u8], mut options: ufbx::LoadOpts) -> anyhow::Result<ufbx::SceneRoot> {
    options.ignore_animation = true;
    options.node_depth_limit = text::MAX_NESTING as u32;
    options.index_error_handling = ufbx::IndexErrorHandling::AbortLoading;
    options.temp_allocator.memory_limit = MAX_MEMORY_BYTES;
    options.result_allocator.memory_limit = MAX_MEMORY_BYTES;
    ufbx::load_memory(bytes, options).map_err(|error| anyhow!("it is damaged or cut short ({})", &*error.description))
}

pub fn build_mesh(scene: &ufbx::Scene) -> anyhow::Result<MeshBuilder> {
    let mut builder = MeshBuilder::default();
    builder.materials = scene.materials.iter().map(|material| source_material(material)).collect();
    for node in &scene.nodes {
        let Some(mesh) = node.mesh.as_deref().filter(|_| node.visible) else { continue };
        builder.check_room(mesh.num_triangles)?;
        let m = &node.geometry_to_world;
        let columns = [m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23];
        let transform = DAffine3::from_cols_array(&columns).as_affine3a();
        let mut indices = Vec::new();
        for part in &mesh.material_parts {
            let mut corners = Vec::with_capacity(part.num_triangles * 3);
            for &face in &part.face_indices {
                ufbx::triangulate_face_vec(&mut indices, mesh, mesh.faces[face as usize]);
                corners.extend(indices.iter().map(|&index| corner(mesh, index as usize)));
            }
            let material = node.materials.get(part.index as usize).map(|material| material.element.typed_id as usize);
            builder.add(material, corners, transform)?;
        }
    }
    Ok(builder)
}

fn corner(mesh: &ufbx::Mesh, index: usize) -> Vertex {
    let vector = |v: ufbx::Vec3| dvec3(v.x, v.y, v.z).as_vec3();
    // An OBJ face may leave out what other faces give.
    let has = |exists: bool, indices: &ufbx::List<u32>| exists && indices[index] != u32::MAX;
    let mut vertex = Vertex::at(vector(mesh.vertex_position[index]));
    if has(mesh.vertex_normal.exists, &mesh.vertex_normal.indices) {
        vertex.normal = vector(mesh.vertex_normal[index]);
    }
    if has(mesh.vertex_uv.exists, &mesh.vertex_uv.indices) {
        vertex.uv = uv_from_bottom_left(dvec2(mesh.vertex_uv[index].x, mesh.vertex_uv[index].y).as_vec2());
    }
    if has(mesh.vertex_color.exists, &mesh.vertex_color.indices) {
        let c = mesh.vertex_color[index];
        vertex.colour = vertex_colour(colour_from_screen(dvec4(c.x, c.y, c.z, c.w).as_vec4().truncate()).extend(1.0));
    }
    vertex
}

/// A material's own opacity is passed over: exporters write `d 0` for leaves that they mean to be cut out.
fn source_material(material: &ufbx::Material) -> SourceMaterial {
    let source = |map: &ufbx::MaterialMap| {
        let texture = map.texture.as_deref()?.file_textures.iter().next()?;
        let names = [&texture.relative_filename, &texture.absolute_filename, &texture.filename];
        let name = names.into_iter().find(|name| !name.is_empty()).map_or("(embedded)", |name| name);
        Some(TextureSource {
            name: name.to_owned(),
            embedded: (!texture.content.is_empty()).then(|| texture.content[..].into()),
        })
    };
    let pbr = &material.pbr;
    let fbx = &material.fbx;
    let colour = pbr.base_color.value_vec4;
    SourceMaterial {
        colour: pbr.base_color.has_value.then(|| colour_from_screen(dvec3(colour.x, colour.y, colour.z).as_vec3())),
        texture: source(&pbr.base_color).or_else(|| source(&fbx.diffuse_color)),
        opacity: [&pbr.opacity, &fbx.transparency_color, &fbx.transparency_factor].into_iter().find_map(source),
        ..SourceMaterial::default()
    }
}
