//! The layouts of the bind groups that the shaders take.

pub struct Layouts {
    pub frame: wgpu::BindGroupLayout,
    /// A uniform and two textures: a terrain page, the ground layers, or a material.
    pub surface: wgpu::BindGroupLayout,
    pub layer: wgpu::BindGroupLayout,
    pub instances: wgpu::BindGroupLayout,
}

impl Layouts {
    pub fn new(device: &wgpu::Device) -> Self {
        use wgpu::{BindingType as Binding, SamplerBindingType as Sampling, TextureSampleType as Texel};
        let layout = |types: &[Binding]| {
            let entry = |(&ty, binding): (&Binding, u32)| wgpu::BindGroupLayoutEntry {
                binding,
                visibility: wgpu::ShaderStages::VERTEX_FRAGMENT,
                ty,
                count: None,
            };
            let entries: Vec<_> = types.iter().zip(0..).map(entry).collect();
            device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries })
        };
        let buffer =
            |ty: wgpu::BufferBindingType| Binding::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
        let array = |sample_type: Texel| Binding::Texture {
            sample_type,
            view_dimension: wgpu::TextureViewDimension::D2Array,
            multisampled: false,
        };
        let (uniform, texture) = (buffer(wgpu::BufferBindingType::Uniform), array(Texel::Float { filterable: true }));
        let sampler = Binding::Sampler(Sampling::Filtering);
        let plain = Binding::Texture {
            sample_type: Texel::Float { filterable: true },
            view_dimension: wgpu::TextureViewDimension::D2,
            multisampled: false,
        };
        Self {
            frame: layout(&[
                uniform,
                sampler,
                sampler,
                Binding::Sampler(Sampling::Comparison),
                array(Texel::Depth),
                texture,
                texture,
                plain,
            ]),
            surface: layout(&[uniform, texture, texture]),
            layer: layout(&[uniform]),
            instances: layout(&[buffer(wgpu::BufferBindingType::Storage { read_only: true })]),
        }
    }
}
