//! What the instance renderer is given to draw: groups of instances that share their art.

use glam::Vec3;

use super::GroupId;
use super::assets::GpuAsset;
use super::mesh_lod::MeshInstances;
use crate::render::pass::PassMask;
use crate::render::shader_types::GroupUniform;

/// Keeps the shaders' division by a group's height finite.
const MIN_HEIGHT_M: f32 = 0.01;

/// How all the instances of a group look.
#[derive(Debug, Clone, Copy)]
pub struct GroupStyle {
    /// The factor on the art along each axis, or `None` if each instance has its own.
    pub stretch: Option<Vec3>,
    /// Of the top of an instance of scale 1, above its origin.
    pub height_m: f32,
    /// Linear. Each instance has a mix of the two.
    pub tints: [Vec3; 2],
    pub draw_distance_m: f32,
    /// An instance of rank `r` is dropped at this distance over the square root of `r`.
    pub thinning_distance_m: f32,
    pub alpha_threshold: f32,
    /// How much the wind moves it; 0 is rigid.
    pub wind: f32,
    /// `None` for a mesh.
    pub billboard: Option<BillboardLayout>,
}

#[derive(Debug, Clone, Copy)]
pub struct BillboardLayout {
    pub atlas_cell_count: u32,
    /// Two fixed quads, and not one that faces the camera.
    pub is_crossed: bool,
    pub has_soft_edges: bool,
}

impl GroupStyle {
    pub(super) fn quads_per_instance(&self) -> u32 {
        if self.billboard.is_some_and(|billboard| billboard.is_crossed) { 2 } else { 1 }
    }

    pub(super) fn has_soft_edges(&self) -> bool {
        self.billboard.is_some_and(|billboard| billboard.has_soft_edges)
    }
}

/// The first `count` instances of a buffer, as billboards or impostors.
pub struct QuadDraw {
    pub(super) instances: wgpu::BindGroup,
    pub(super) count: u32,
    pub(super) passes: PassMask,
}

impl QuadDraw {
    pub fn new(instances: wgpu::BindGroup, count: usize, passes: PassMask) -> Self {
        Self { instances, count: count as u32, passes }
    }
}

pub struct InstanceGroup<'a> {
    pub id: GroupId,
    pub asset: &'a GpuAsset,
    pub style: GroupStyle,
    /// Every instance, nearest first. The shader collapses the quads of those that are wholly meshes.
    pub quads: Vec<QuadDraw>,
    pub meshes: Option<MeshInstances<'a>>,
}

impl InstanceGroup<'_> {
    pub(super) fn uniform(&self) -> GroupUniform {
        let style = &self.style;
        let mesh = self.asset.mesh.as_ref();
        GroupUniform {
            stretch: style.stretch.unwrap_or(Vec3::ONE),
            height_m: style.height_m.max(MIN_HEIGHT_M),
            tint_from: style.tints[0],
            draw_distance_m: style.draw_distance_m,
            tint_to: style.tints[1],
            thinning_distance_m: style.thinning_distance_m,
            impostor_centre: mesh.map_or(Vec3::ZERO, |mesh| mesh.impostor_centre),
            impostor_distance_m: self.meshes.as_ref().map_or(0.0, MeshInstances::range_m),
            impostor_extents: mesh.map_or(Vec3::ZERO, |mesh| mesh.impostor_extents),
            alpha_threshold: style.alpha_threshold,
            wind: style.wind,
            quads_per_instance: style.quads_per_instance(),
            last_atlas_cell: style.billboard.map_or(0, |billboard| billboard.atlas_cell_count - 1),
            has_soft_edges: style.has_soft_edges().into(),
            has_stretch_per_instance: style.stretch.is_none().into(),
            ..Default::default()
        }
    }
}
