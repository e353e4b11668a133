//! Lakes and rivers: their surface, a path down each river, and a marker on each lake. Their beds are in the terrain.

use std::collections::BTreeMap;
use std::io;

use glam::{Affine3A, UVec2, Vec3, Vec3Swizzles};

use super::folder::{Inputs, LevelFolder};
use super::format::{MeshSurface, SceneNode, SiblingNames, array_mesh};
use super::roads::curve;
use super::water::material;
use crate::bake::WaterMesh;
use crate::world::{ItemId, World};

/// One mesh holds the water of this many terrain tiles along each side.
const TILES_PER_MESH: u32 = 4;
/// It is sorted as if it were this much nearer, and so is drawn after the sea, which it covers in an estuary.
const SORTING_OFFSET_M: f32 = 1e6;

pub fn write(world: &World, folder: LevelFolder) -> io::Result<Vec<SceneNode>> {
    if !world.waters.has_inland() {
        return Ok(Vec::new());
    }
    Ok(vec![surface(world, folder)?, lakes(world), rivers(world, folder)?])
}

fn surface(world: &World, folder: LevelFolder) -> io::Result<SceneNode> {
    let mut blocks = BTreeMap::<[u32; 2], Vec<UVec2>>::new();
    for tile in WaterMesh::tiles(world) {
        blocks.entry((tile / TILES_PER_MESH).into()).or_default().push(tile);
    }
    let mut nodes = Vec::new();
    for ([column, row], tiles) in blocks {
        let mesh = WaterMesh::of_tiles(world, &tiles);
        if mesh.indices.is_empty() {
            continue;
        }
        let vertices = mesh.tagged_vertices(world.waters.sea_level());
        let inputs = Inputs::new().and_all(&vertices).and_all(&mesh.indices);
        let make = || array_mesh([MeshSurface::new(&vertices, &mesh.indices)]);
        nodes.push(
            SceneNode::new("MeshInstance3D", format!("Surface_{column}_{row}"))
                .with("material_override", material(world))
                .with("cast_shadow", 0_u32)
                .with("sorting_offset", SORTING_OFFSET_M)
                .with("mesh", folder.update_resource(&format!("water/surface_{column}_{row}.res"), inputs, make)?),
        );
    }
    Ok(SceneNode::new("Node3D", "FreshWater").with_children(nodes))
}

fn lakes(world: &World) -> SceneNode {
    let mut names = SiblingNames::default();
    let nodes = world.lakes.iter().zip(world.waters.basins()).map(|(lake, basin)| {
        SceneNode::new("Marker3D", names.unique(lake.name(), lake.id.0))
            .for_item(ItemId::Lake(lake.id))
            .with("transform", Affine3A::from_translation(lake.settings.at.extend(basin.level).xzy()))
    });
    SceneNode::new("Node3D", "Lakes").with_children(nodes)
}

fn rivers(world: &World, folder: LevelFolder) -> io::Result<SceneNode> {
    let mut names = SiblingNames::default();
    let mut nodes = Vec::new();
    for (number, course) in world.waters.courses().iter().enumerate().filter(|(_, course)| !course.stations.is_empty())
    {
        let stations = &course.stations;
        let points: Vec<Vec3> = stations.iter().map(|station| station.xz.extend(station.level).xzy()).collect();
        let path = format!("water/{number}_curve.res");
        nodes.push(
            SceneNode::new("Path3D", names.unique(&course.settings().name, course.river.0))
                .for_item(ItemId::River(course.river))
                .with("curve", folder.update_resource(&path, Inputs::new().and_all(&points), || curve(&points))?)
                .with("metadata/widths", stations.iter().map(|station| 2.0 * station.half_width).collect::<Vec<f32>>())
                .with("metadata/speeds", stations.iter().map(|station| station.speed).collect::<Vec<f32>>()),
        );
    }
    Ok(SceneNode::new("Node3D", "Rivers").with_children(nodes))
}
