//! Roads: a path along each, and its textured strip. Their shape and paint are already in the terrain.

use std::collections::BTreeMap;
use std::io;

use glam::Vec3;

use super::folder::{Inputs, LevelFolder};
use super::format::{MeshSurface, Resource, SceneNode, SiblingNames, Variant, array_mesh, texture};
use crate::bake;
use crate::world::{ContentHash, ItemId, Picture, Road, World};

const CORNERS_ACROSS: u32 = 5;
const ALPHA_THRESHOLD: f32 = 0.5;
/// Roads are blended before the water, which may cover them.
const RENDER_PRIORITY: i64 = -2;

pub fn write(world: &World, folder: LevelFolder) -> io::Result<SceneNode> {
    let pictures = world.roads.iter().filter_map(|road| road.texture.as_deref());
    let pictures: BTreeMap<ContentHash, &Picture> = pictures.map(|picture| (picture.hash(), picture)).collect();
    for picture in pictures.into_values() {
        let make = || texture(&bake::mip_levels(picture, Some(ALPHA_THRESHOLD)));
        folder.update_resource(&texture_path(picture), Inputs::new(), make)?;
    }

    let mut names = SiblingNames::default();
    let mut nodes = Vec::new();
    for (number, (road, centreline)) in world.roads.iter().zip(world.road_effects.courses()).enumerate() {
        let stations = &centreline.stations;
        let inputs = Inputs::new().and_all(stations);
        let mut node = SceneNode::new("Path3D", names.unique(road.name(), road.id.0))
            .for_item(ItemId::Road(road.id))
            .with("curve", folder.update_resource(&format!("roads/{number}_curve.res"), inputs, || curve(stations))?)
            .with("metadata/width", road.settings.width);
        if let Some(picture) = road.texture.as_deref().filter(|_| Road::has_strip(stations, &world.terrain)) {
            let vertices = road.strip(stations, &world.terrain, CORNERS_ACROSS);
            let indices = Road::strip_indices(stations, &world.terrain, CORNERS_ACROSS);
            let strip = || array_mesh([MeshSurface::new(&vertices, &indices)]);
            let mesh = folder.update_resource(
                &format!("roads/{number}_strip.res"),
                inputs.and_all(&vertices).and_all(&indices),
                strip,
            )?;
            node = node.with_children([SceneNode::new("MeshInstance3D", "Strip")
                .with("material_override", material(picture))
                .with("cast_shadow", 0_u32)
                .with("mesh", mesh)]);
        }
        nodes.push(node);
    }
    Ok(SceneNode::new("Node3D", "Roads").with_children(nodes))
}

fn texture_path(picture: &Picture) -> String {
    format!("roads/{:016x}.res", picture.hash().0)
}

/// Straight from station to station.
pub(super) fn curve(stations: &[Vec3]) -> Resource {
    // Each point has its two handles and then its place.
    let points: Vec<Vec3> = stations.iter().flat_map(|&station| [Vec3::ZERO, Vec3::ZERO, station]).collect();
    let data = [("points", Variant::from(points)), ("tilts", vec![0.0_f32; stations.len()].into())];
    Resource::new("Curve3D").with("bake_interval", 1.0).with("_data", Variant::dictionary(data))
}

fn material(picture: &Picture) -> Resource {
    Resource::material("road")
        .with("render_priority", Variant::Int(RENDER_PRIORITY))
        .with_uniform("albedo_texture", Variant::external("Texture2D", texture_path(picture)))
}
