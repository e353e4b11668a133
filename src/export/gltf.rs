//! The whole world as binary glTF, with plants and objects through `EXT_mesh_gpu_instancing`.

use std::collections::HashMap;
use std::io;
use std::sync::Arc;

use glam::{Vec2, Vec3, vec3};
use rayon::prelude::*;
use serde_json::json;

use super::glb::{FLOAT, Glb, INSTANCING, USUAL_ALPHA_CUTOFF};
use super::instances::{self, InstanceTransform, InstancedMesh};
use super::staging::Staging;
use super::{ExportOptions, ExportProblem, ground, surface};
use crate::progress::Progress;
use crate::world::{GridRect, Material, Road, Submesh, Vertex, World, linear_from_srgb};

const ROAD_STRIPS_ACROSS: u32 = 4;
/// Keeps a road's strip clear of the ground that it lies on.
const ROAD_LIFT_M: f32 = 0.03;

pub fn write(
    world: &World,
    options: &ExportOptions,
    staging: &Staging,
    progress: &Progress,
) -> Result<(), ExportProblem> {
    // A refusal has to name every file, and those of a split export are known only at its end.
    if !staging.holds("world_2.glb") {
        staging.check_ahead(&["world.glb"])?;
    }
    let chunks = instances::chunks(world);
    let kinds = InstancedMesh::all(world);
    progress.begin(chunks.len());
    let material = Material { colour: Vec3::ONE, texture: Some(Arc::new(ground::colour_map(world))), cut_out: false };
    let prepare = |&chunk: &GridRect| {
        let (vertices, indices) = surface::triangles(world, chunk, options.error_m);
        (
            chunk,
            Submesh { vertices, indices, material: material.clone() },
            kinds.iter().map(|kind| kind.placements(chunk)).collect::<Vec<_>>(),
        )
    };

    let mut glb = Glb::new(&staging.create("world.glb")?);
    let mut meshes = HashMap::new();
    let mut number = 1;
    add_fixtures(&mut glb, world, options.error_m)?;
    for group in chunks.chunks(2 * rayon::current_num_threads()) {
        for (chunk, submesh, batches) in group.par_iter().map(prepare).collect::<Vec<_>>() {
            if glb.bytes() > options.split_mb * 1_000_000 {
                number += 1;
                std::mem::replace(&mut glb, Glb::new(&staging.create(&format!("world_{number}.glb"))?)).finish()?;
                meshes.clear();
            }
            let place = format!("{}_{}", chunk.min.x, chunk.min.y);
            add_submesh(&mut glb, &format!("Terrain {place}"), submesh)?;
            for (index, (kind, batch)) in
                kinds.iter().zip(batches).enumerate().filter(|(_, (_, batch))| !batch.is_empty())
            {
                let mesh = match meshes.get(&index) {
                    Some(&mesh) => mesh,
                    None => *meshes.entry(index).or_insert(glb.add_mesh(kind.mesh.submeshes(), kind.alpha_cutoff)?),
                };
                add_batch(&mut glb, &format!("{} {place}", kind.name), mesh, &batch)?;
            }
            progress.advance(1)?;
        }
    }
    Ok(glb.finish()?)
}

fn add_submesh(glb: &mut Glb, name: &str, submesh: Submesh) -> io::Result<()> {
    if !submesh.indices.is_empty() {
        let mesh = glb.add_mesh(&[submesh], USUAL_ALPHA_CUTOFF)?;
        glb.push("nodes", json!({"name": name, "mesh": mesh}));
    }
    Ok(())
}

fn add_batch(glb: &mut Glb, name: &str, mesh: usize, batch: &[InstanceTransform]) -> io::Result<()> {
    let describe = |kind: &str| json!({"componentType": FLOAT, "type": kind});
    let (positions, rotations, scales): (Vec<_>, Vec<_>, Vec<_>) =
        batch.iter().map(|placed| (placed.position, placed.rotation, placed.scale)).collect();
    let attributes = json!({
        "TRANSLATION": glb.add_accessor(&positions, None, describe("VEC3"))?,
        "ROTATION": glb.add_accessor(&rotations, None, describe("VEC4"))?,
        "SCALE": glb.add_accessor(&scales, None, describe("VEC3"))?,
    });
    glb.push("nodes", json!({"name": name, "mesh": mesh, "extensions": {INSTANCING: {"attributes": attributes}}}));
    Ok(())
}

/// Roads, water and markers, which all go into the first file.
fn add_fixtures(glb: &mut Glb, world: &World, error_m: f32) -> io::Result<()> {
    for (road, course) in world
        .roads
        .iter()
        .zip(world.road_effects.courses())
        .filter(|(road, course)| road.texture.is_some() && course.stations.len() > 1)
    {
        let mut vertices = road.strip(&course.stations, &world.terrain, ROAD_STRIPS_ACROSS);
        for vertex in vertices.iter_mut() {
            vertex.position.y += ROAD_LIFT_M + error_m;
        }
        let material = Material { colour: Vec3::ONE, texture: road.texture.clone(), cut_out: true };
        add_submesh(
            glb,
            road.name(),
            Submesh { vertices, indices: Road::strip_indices(course.stations.len(), ROAD_STRIPS_ACROSS), material },
        )?;
    }
    if let Some(water) = &world.environment.water {
        let corner = |share: Vec2| share * world.terrain.extent_m();
        let corners = [Vec2::ZERO, Vec2::Y, Vec2::ONE, Vec2::X]
            .map(corner)
            .map(|xz| Vertex { normal: Vec3::Y, ..Vertex::at(vec3(xz.x, water.level, xz.y)) });
        let material = Material { colour: water.colour.map(linear_from_srgb).into(), ..Material::default() };
        add_submesh(glb, "Water", Submesh { vertices: corners.into(), indices: vec![0, 1, 2, 0, 2, 3], material })?;
        if let Some(material) = glb.last_mut("materials") {
            let surface = &mut material["pbrMetallicRoughness"];
            surface["roughnessFactor"] = 0.08.into();
            surface["baseColorFactor"][3] = 0.85.into();
            material["alphaMode"] = "BLEND".into();
        }
    }
    for marker in world.scene.markers.iter() {
        let InstanceTransform { position, rotation, scale, .. } = InstanceTransform::of(marker.pose, &world.terrain);
        let node = json!({
            "name": marker.name,
            "translation": position,
            "rotation": rotation,
            "scale": scale,
            "extras": {"type": marker.kind, "properties": marker.properties},
        });
        glb.push("nodes", node);
    }
    Ok(())
}
