//! Draws many copies of one piece of art, as meshes when near and as impostors or billboards beyond.
//!
//! The plant and object renderers decide which instances a frame has, and hand them over as [`InstanceGroup`]s.

mod assets;
mod batch;
mod draw;
mod group;
mod mesh_lod;

use foldhash::HashMap;

pub use self::assets::{AssetRequest, GpuAsset, GpuAssetCache};
pub use self::batch::{CustomData, InstanceBatch, upload_instances};
use self::draw::GroupDraw;
pub use self::draw::{InstanceDrawList, InstanceStats};
pub use self::group::{BillboardLayout, GroupStyle, InstanceGroup, QuadDraw};
pub use self::mesh_lod::MeshInstances;
use super::frame::ExtractedFrame;
use super::gpu::Gpu;
use super::shader_types::GroupUniform;
use crate::world::{LayerId, ModelId};

/// Names a group from one frame to the next.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum GroupId {
    Plants(LayerId),
    Objects(ModelId),
}

struct GroupBinding {
    uniform: wgpu::Buffer,
    bind_group: wgpu::BindGroup,
}

impl GroupBinding {
    fn new(frame: &ExtractedFrame) -> Self {
        let uniform = frame.gpu.uniform_buffer("instance group", GroupUniform::default());
        let layout = &frame.layouts.instance_group;
        let bind_group = frame.gpu.bind_group("instance group", layout, &[uniform.as_entire_binding()]);
        Self { uniform, bind_group }
    }
}

pub struct InstanceRenderer {
    bindings: HashMap<GroupId, GroupBinding>,
    quad_indices: wgpu::Buffer,
}

impl InstanceRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self { bindings: HashMap::default(), quad_indices: draw::upload_quad_indices(gpu) }
    }

    /// Fits the meshes of `groups` into their triangle budgets, and uploads them. They are drawn in this order.
    pub fn prepare<'a>(&'a mut self, frame: &ExtractedFrame, groups: Vec<InstanceGroup<'a>>) -> InstanceDrawList<'a> {
        self.bindings.retain(|id, _| groups.iter().any(|group| group.id == *id));
        // Objects have a budget of their own, so that a forest does not turn the house beside it into an impostor.
        let [plants_share, objects_share] = [false, true].map(|is_objects| {
            let of_kind = groups.iter().filter(|group| matches!(group.id, GroupId::Objects(_)) == is_objects);
            let meshes = of_kind.filter_map(|group| group.meshes.as_ref());
            mesh_lod::affordable_range_share(meshes, frame.quality.mesh_triangle_budget)
        });

        let mut draws = Vec::new();
        for mut group in groups {
            if let Some(meshes) = &mut group.meshes {
                meshes.shorten_range(match group.id {
                    GroupId::Plants(_) => plants_share,
                    GroupId::Objects(_) => objects_share,
                });
            }
            let binding = self.bindings.entry(group.id).or_insert_with(|| GroupBinding::new(frame));
            frame.gpu.queue.write_buffer(&binding.uniform, 0, bytemuck::bytes_of(&group.uniform()));
            draws.push(GroupDraw {
                bind_group: binding.bind_group.clone(),
                style: group.style,
                asset: group.asset,
                quads: group.quads,
                meshes: group.meshes.and_then(|meshes| meshes.upload(frame)),
            });
        }
        InstanceDrawList::new(draws, &self.quad_indices)
    }
}
