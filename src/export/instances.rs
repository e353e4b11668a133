//! Plants and objects as engines see them: meshes, each with a list of placements.

use std::sync::Arc;

use glam::{Quat, Vec2, Vec3, vec2, vec3};

use super::glb::USUAL_ALPHA_CUTOFF;
use crate::world::{
    GridRect, Layer, Material, Mesh, ModelId, Picture, PlantArt, PlantAttributes, PlantPosition, Pose, Submesh,
    Terrain, Vertex, World,
};

#[derive(Debug, Clone, Copy)]
pub struct InstanceTransform {
    pub position: Vec3,
    pub rotation: Quat,
    pub scale: Vec3,
    /// Whether its height was measured from the ground.
    pub is_grounded: bool,
}

impl InstanceTransform {
    pub fn of(pose: Pose, terrain: &Terrain) -> Self {
        Self {
            position: pose.position(terrain),
            rotation: pose.quaternion(),
            scale: pose.scale,
            is_grounded: pose.grounded,
        }
    }
}

enum InstanceSource<'a> {
    /// One atlas cell of a layer.
    Plants(&'a Layer, u8),
    Objects {
        model: ModelId,
    },
}

/// One mesh, and where it stands.
pub struct InstancedMesh<'a> {
    pub name: String,
    pub mesh: Arc<Mesh>,
    pub alpha_cutoff: f32,
    pub draw_distance: Option<f32>,
    source: InstanceSource<'a>,
    world: &'a World,
}

impl<'a> InstancedMesh<'a> {
    /// Each layer, or each cell of a layer of billboards, and each mesh of the library.
    pub fn all(world: &'a World) -> Vec<Self> {
        let mut kinds = Vec::new();
        for layer in &world.layers {
            let settings = &layer.settings;
            let atlas_cells = layer.atlas_cell_count();
            let meshes: Vec<Arc<Mesh>> = match &layer.art {
                PlantArt::Mesh(mesh) => vec![Arc::clone(mesh)],
                PlantArt::Billboard(atlas) => {
                    let atlas = Arc::new(atlas.cut_out(settings.cutout()));
                    (0..atlas_cells)
                        .map(|atlas_cell| Arc::new(crossed_quads(&atlas, atlas_cell, atlas_cells)))
                        .collect()
                }
            };
            kinds.extend(meshes.into_iter().zip(0..).map(|(mesh, atlas_cell)| Self {
                name: if atlas_cells == 1 { settings.name.clone() } else { format!("{} {atlas_cell}", settings.name) },
                mesh,
                alpha_cutoff: settings.alpha_threshold,
                draw_distance: Some(settings.render_distance),
                source: InstanceSource::Plants(layer, atlas_cell),
                world,
            }));
        }
        kinds.extend(world.scene.library.iter().map(|model| Self {
            name: model.name.clone(),
            mesh: Arc::clone(&model.mesh),
            alpha_cutoff: USUAL_ALPHA_CUTOFF,
            draw_distance: None,
            source: InstanceSource::Objects { model: model.id },
            world,
        }));
        kinds
    }

    /// Those that stand on these quads. Objects beyond the terrain's edge count as on the nearest.
    pub fn placements(&self, quads: GridRect) -> Vec<InstanceTransform> {
        let terrain = &self.world.terrain;
        let min = quads.min.as_vec2() * terrain.spacing_m() - 0.01;
        let max = quads.max.as_vec2() * terrain.spacing_m() + 0.01;
        let is_inside =
            |xz: Vec2| terrain.quad_at(xz).cmpge(quads.min).all() && terrain.quad_at(xz).cmplt(quads.max).all();
        match self.source {
            InstanceSource::Plants(layer, atlas_cell) => {
                let plants = layer.plants.in_cells(layer.plants.cells_around(min, max));
                let plants = plants.filter(|&(position, attributes)| {
                    layer.shown_atlas_cell(attributes) == atlas_cell && is_inside(position.xz())
                });
                let place = |(position, attributes): (PlantPosition, PlantAttributes)| InstanceTransform {
                    position: terrain.point_at(position.xz()) + Vec3::Y * attributes.offset_m(),
                    rotation: attributes.rotation(),
                    scale: layer.stretch() * attributes.scale_factor(),
                    is_grounded: true,
                };
                plants.map(place).collect()
            }
            InstanceSource::Objects { model } => {
                let poses = self
                    .world
                    .scene
                    .objects
                    .around(min, max)
                    .filter(|object| object.model == model)
                    .map(|object| object.pose);
                poses.filter(|pose| is_inside(pose.at)).map(|pose| InstanceTransform::of(pose, terrain)).collect()
            }
        }
    }
}

/// The terrain's quads in squares, row by row, so that exports can work on a few at a time.
pub fn chunks(world: &World) -> Vec<GridRect> {
    const SIDE: u32 = 256;
    let quads = GridRect::from_size(world.terrain.quads());
    quads
        .coarsened(SIDE)
        .coords()
        .map(|at| GridRect::from_corner(at * SIDE, glam::UVec2::splat(SIDE)).intersect(quads))
        .collect()
}

pub fn count(world: &World) -> u64 {
    world.plant_count() + world.scene.objects.count() as u64
}

/// Two upright squares of side 1. Their normals point up, so that they are lit as the ground is.
fn crossed_quads(atlas: &Arc<Picture>, atlas_cell: u32, atlas_cells: u32) -> Mesh {
    let corner = |across: Vec3, at: Vec2| Vertex {
        normal: Vec3::Y,
        uv: vec2((atlas_cell as f32 + at.x) / atlas_cells as f32, 1.0 - at.y),
        ..Vertex::at(across * (at.x - 0.5) + vec3(0.0, at.y, 0.0))
    };
    let vertices = [Vec3::X, Vec3::Z]
        .into_iter()
        .flat_map(|across| [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|at| corner(across, at)))
        .collect();
    let material = Material { colour: Vec3::ONE, texture: Some(Arc::clone(atlas)), cut_out: true };
    Mesh::new(vec![Submesh { vertices, indices: vec![0, 1, 2, 0, 2, 3, 4, 5, 6, 4, 6, 7], material }])
}
