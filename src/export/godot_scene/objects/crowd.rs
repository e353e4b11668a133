//! The objects of a crowded scene layer, in cells that `object_batches.gd` and `object_collision.gd` stream.

use std::collections::BTreeMap;

use glam::{Mat4, UVec2, UVec3, Vec2};
use rayon::prelude::*;

use super::model::{ExportedModel, ModelParts};
use crate::export::ExportProblem;
use crate::export::godot_scene::folder::{Inputs, LevelFolder, contents, streamed_path};
use crate::export::godot_scene::format::{Resource, SceneNode, Variant};
use crate::world::{Aabb, ModelId, OBJECT_CELL_M, Object, SceneLayer, World, limits};

/// Collision is made a tile at a time.
const TILE_M: f32 = 16.0;

struct CrowdObject {
    id: u64,
    /// Its place in the index's lists.
    model: u32,
    tile: [u32; 2],
    /// The first three rows of its matrix.
    rows: [f32; 12],
    bounds: Aabb,
}

pub fn write(
    world: &World,
    layer: &SceneLayer,
    objects: &[&Object],
    models: &BTreeMap<ModelId, ExportedModel>,
    folder: LevelFolder,
) -> Result<SceneNode, ExportProblem> {
    let meshes: Vec<(ModelId, &str, &ModelParts)> =
        models.iter().filter_map(|(&id, model)| Some((id, model.node_name.as_str(), model.parts.as_ref()?))).collect();
    let grid = world.objects().cells().size();
    let mut cells: BTreeMap<[u32; 2], Vec<CrowdObject>> = BTreeMap::new();
    for object in objects {
        let transform = object.pose.transform(&world.terrain);
        let model = meshes.partition_point(|&(id, ..)| id < object.model);
        let reach_m = meshes[model].2.reach_m * object.pose.scale.abs().max_element();
        let cell = (object.pose.at / OBJECT_CELL_M).as_uvec2().min(grid - 1);
        let matrix = Mat4::from(transform).transpose().to_cols_array();
        cells.entry(cell.into()).or_default().push(CrowdObject {
            id: object.id.0,
            model: model as u32,
            tile: (object.pose.at / TILE_M).as_uvec2().into(),
            rows: std::array::from_fn(|number| matrix[number]),
            bounds: Aabb::of([transform.translation.into()]).grown(reach_m),
        });
    }

    let layer_folder = format!("objects/{}", layer.id.0);
    let write_cell = |(at, mut objects): ([u32; 2], Vec<CrowdObject>)| {
        let key = UVec2::from(at).extend(0);
        objects.sort_by_key(|object| (object.model, object.tile, object.id));
        let add = |inputs: Inputs, object: &CrowdObject| {
            inputs.and([object.id, object.model.into()]).and(object.rows).and(object.bounds.max)
        };
        let inputs = objects.iter().fold(Inputs::new(), add);
        folder.update_resource(&streamed_path(&layer_folder, key), inputs, || cell(key, &objects))?;
        Ok((inputs.0, (key, bounds(&objects))))
    };
    let written = cells.into_par_iter().map(write_cell).collect::<Result<Vec<_>, ExportProblem>>()?;
    let (cell_inputs, cell_bounds): (Vec<u64>, Vec<(UVec3, Aabb)>) = written.into_iter().unzip();

    let index = Resource::data()
        .with_meta("overhang", cell_bounds.iter().map(|&(key, bounds)| overhang_m(key, bounds)).fold(0.0, f32::max))
        .with_meta("cells", Variant::dictionary(cell_bounds))
        .with_meta("cell_size", OBJECT_CELL_M)
        .with_meta("grid", grid)
        .with_meta("draw_distance", layer.settings.draw_distance.unwrap_or(limits::RENDER_DISTANCE.max))
        .with_meta("meshes", Variant::array(meshes.iter().map(|(.., parts)| parts.mesh.clone())))
        .with_meta("shapes", Variant::array(meshes.iter().map(|(.., parts)| parts.shape.clone())))
        .with_meta("model_names", Variant::array(meshes.iter().map(|&(_, name, _)| name)))
        .with_meta("contents", contents(&cell_inputs));
    let index = folder.write_text(&format!("{layer_folder}/index.tres"), &index)?;

    let streamer = |name: &str, script: &str| {
        SceneNode::new("Node3D", name).with("script", Variant::script(script)).with("index", index.clone())
    };
    Ok(streamer("Crowd", "object_batches").with_children([streamer("Collision", "object_collision")]))
}

/// As `object_cell.gd` reads it. The objects are in order of model and then tile.
fn cell(key: UVec3, objects: &[CrowdObject]) -> Resource {
    let mut cell = Resource::data()
        .with_meta("key", key)
        .with_meta("ids", objects.iter().map(|object| object.id).collect::<Vec<u64>>())
        .with_meta("transforms", objects.iter().flat_map(|object| object.rows).collect::<Vec<f32>>());
    let batches: Vec<&[CrowdObject]> = objects.chunk_by(|a, b| a.model == b.model).collect();
    let tiles: Vec<&[CrowdObject]> = objects.chunk_by(|a, b| a.model == b.model && a.tile == b.tile).collect();
    for (kind, groups) in [("batch", batches), ("tile", tiles)] {
        let mut ends: Vec<u32> = Vec::new();
        for group in &groups {
            ends.push(ends.last().unwrap_or(&0) + group.len() as u32);
        }
        cell = cell
            .with_meta(&format!("{kind}_models"), groups.iter().map(|group| group[0].model).collect::<Vec<u32>>())
            .with_meta(&format!("{kind}_bounds"), Variant::array(groups.iter().map(|group| bounds(group))))
            .with_meta(&format!("{kind}_ends"), ends);
    }
    cell
}

fn bounds(objects: &[CrowdObject]) -> Aabb {
    Aabb::of(objects.iter().flat_map(|object| [object.bounds.min, object.bounds.max]))
}

/// How far a cell's meshes reach out of its square.
fn overhang_m(key: UVec3, bounds: Aabb) -> f32 {
    let corner: Vec2 = key.truncate().as_vec2() * OBJECT_CELL_M;
    let (min, max) = bounds.map_box();
    (corner - min).max(max - corner - OBJECT_CELL_M).max_element()
}
