//! The layouts of the bind groups that the shaders take.

use wgpu::{
    BindGroupLayout, BindingType, BufferBindingType, SamplerBindingType, TextureSampleType, TextureViewDimension,
};

/// The `@group` of each bind group.
pub mod slot {
    pub const FRAME: u32 = 0;
    pub const TERRAIN_PAGE: u32 = 1;
    pub const GROUND_MATERIAL: u32 = 2;
    pub const ROAD_TEXTURE: u32 = 1;
    pub const MATERIAL: u32 = 1;
    pub const INSTANCE_GROUP: u32 = 2;
    pub const INSTANCES: u32 = 3;
}

const FILTERABLE: TextureSampleType = TextureSampleType::Float { filterable: true };
const UNIFORM: BindingType = buffer(BufferBindingType::Uniform);
const STORAGE: BindingType = buffer(BufferBindingType::Storage { read_only: true });
const SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Filtering);
const SHADOW_SAMPLER: BindingType = BindingType::Sampler(SamplerBindingType::Comparison);
const TEXTURE: BindingType = texture(FILTERABLE, TextureViewDimension::D2);
const TEXTURE_ARRAY: BindingType = texture(FILTERABLE, TextureViewDimension::D2Array);
const DEPTH_ARRAY: BindingType = texture(TextureSampleType::Depth, TextureViewDimension::D2Array);

#[derive(Clone)]
pub struct BindGroupLayouts {
    pub frame: BindGroupLayout,
    /// A uniform and two texture arrays: an instance's material, the ground's, or a terrain page.
    pub material: BindGroupLayout,
    pub road_texture: BindGroupLayout,
    pub instance_group: BindGroupLayout,
    pub instances: BindGroupLayout,
}

impl BindGroupLayouts {
    pub fn new(device: &wgpu::Device) -> Self {
        let frame = [UNIFORM, SAMPLER, SAMPLER, SHADOW_SAMPLER, DEPTH_ARRAY, TEXTURE_ARRAY, TEXTURE_ARRAY, TEXTURE];
        Self {
            frame: sequential_layout(device, "frame", &frame),
            material: sequential_layout(device, "material", &[UNIFORM, TEXTURE_ARRAY, TEXTURE_ARRAY]),
            road_texture: sequential_layout(device, "road texture", &[TEXTURE_ARRAY]),
            instance_group: sequential_layout(device, "instance group", &[UNIFORM]),
            instances: sequential_layout(device, "instances", &[STORAGE]),
        }
    }
}

/// With `types` at bindings 0, 1, 2 and so on.
fn sequential_layout(device: &wgpu::Device, label: &str, types: &[BindingType]) -> BindGroupLayout {
    let visibility = wgpu::ShaderStages::VERTEX_FRAGMENT;
    let entries: Vec<_> = (0..)
        .zip(types)
        .map(|(binding, &ty)| wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None })
        .collect();
    device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: Some(label), entries: &entries })
}

const fn buffer(ty: BufferBindingType) -> BindingType {
    BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None }
}

const fn texture(sample_type: TextureSampleType, view_dimension: TextureViewDimension) -> BindingType {
    BindingType::Texture { sample_type, view_dimension, multisampled: false }
}
