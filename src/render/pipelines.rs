//! Shaders and their pipelines. Each variant is compiled, with its switches as constants, when first used.

use std::cell::RefCell;
use std::collections::HashMap;

use super::target::{COLOUR_FORMAT, DEPTH_FORMAT};
use super::{Gpu, Options, Quality};
use crate::world::Vertex;

macro_rules! wgsl {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),+) };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shader {
    Sky,
    Terrain,
    Billboard,
    /// The blended fringe of a billboard with soft edges.
    SoftEdge,
    Mesh,
    Impostor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    quality: Quality,
    shadow_pass: bool,
    lit: bool,
    wireframe: bool,
}

impl Variant {
    pub fn of(options: &Options) -> Self {
        Self { quality: options.quality, shadow_pass: false, lit: options.lighting, wireframe: options.wireframe }
    }

    pub fn shadow() -> Self {
        Self { quality: Quality::Low, shadow_pass: true, lit: false, wireframe: false }
    }
}

fn source(shader: Shader, variant: Variant) -> String {
    let budget = variant.quality.budget();
    let switches = [
        ("SHADOW_PASS", variant.shadow_pass),
        ("LIT", variant.lit),
        ("WIREFRAME", variant.wireframe),
        ("DETAILED", variant.quality != Quality::Low),
        ("MULTISAMPLED", budget.samples_per_pixel > 1),
        ("SOFT_EDGE", shader == Shader::SoftEdge),
    ];
    let switches: String = switches.map(|(name, value)| format!("const {name} = {value};\n")).concat();
    let body = match shader {
        Shader::Sky => wgsl!("common", "sky"),
        Shader::Terrain => wgsl!("common", "terrain"),
        Shader::Billboard | Shader::SoftEdge => wgsl!("common", "plant", "billboard"),
        Shader::Mesh => wgsl!("common", "plant", "mesh"),
        Shader::Impostor => wgsl!("common", "plant", "impostor"),
    };
    format!("{switches}const CASCADES = {};\n{body}", if variant.lit { budget.shadow_cascades } else { 0 })
}

pub struct Layouts {
    pub frame: wgpu::BindGroupLayout,
    /// A uniform and two textures: a terrain page, or a plant's material.
    pub surface: wgpu::BindGroupLayout,
    pub layer: wgpu::BindGroupLayout,
    pub instances: wgpu::BindGroupLayout,
}

impl Layouts {
    fn new(device: &wgpu::Device) -> Self {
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
        Self {
            frame: layout(&[
                uniform,
                sampler,
                sampler,
                Binding::Sampler(Sampling::Comparison),
                array(Texel::Depth),
                texture,
            ]),
            surface: layout(&[uniform, texture, texture]),
            layer: layout(&[uniform]),
            instances: layout(&[buffer(wgpu::BufferBindingType::Storage { read_only: true })]),
        }
    }
}

pub struct Pipelines {
    device: wgpu::Device,
    pub layouts: Layouts,
    built: RefCell<HashMap<(Shader, Variant), wgpu::RenderPipeline>>,
}

impl Pipelines {
    pub fn new(gpu: &Gpu) -> Self {
        Self { device: gpu.device.clone(), layouts: Layouts::new(&gpu.device), built: RefCell::default() }
    }

    pub fn get(&self, shader: Shader, variant: Variant) -> wgpu::RenderPipeline {
        self.built.borrow_mut().entry((shader, variant)).or_insert_with(|| self.build(shader, variant)).clone()
    }

    fn build(&self, shader: Shader, variant: Variant) -> wgpu::RenderPipeline {
        const TERRAIN_VERTEX: [wgpu::VertexAttribute; 1] = wgpu::vertex_attr_array![0 => Float32x4];
        const MESH_VERTEX: [wgpu::VertexAttribute; 4] =
            wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Unorm8x4];
        let vertices = |bytes: usize, attributes: &'static [wgpu::VertexAttribute]| {
            vec![Some(wgpu::VertexBufferLayout {
                array_stride: bytes as u64,
                step_mode: wgpu::VertexStepMode::Vertex,
                attributes,
            })]
        };
        let Layouts { frame, surface, layer, instances } = &self.layouts;
        let (groups, buffers) = match shader {
            Shader::Sky => (vec![frame], Vec::new()),
            Shader::Terrain => (vec![frame, surface], vertices(size_of::<glam::Vec4>(), &TERRAIN_VERTEX)),
            Shader::Mesh => (vec![frame, surface, layer, instances], vertices(size_of::<Vertex>(), &MESH_VERTEX)),
            _ => (vec![frame, surface, layer, instances], Vec::new()),
        };
        let groups: Vec<_> = groups.into_iter().map(Some).collect();
        let label = format!("{shader:?}");
        let label = Some(label.as_str());
        let layout = self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups,
            immediate_size: 0,
        });
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label,
            source: wgpu::ShaderSource::Wgsl(source(shader, variant).into()),
        });

        let count = variant.quality.budget().samples_per_pixel;
        let (blended, is_plant) =
            (shader == Shader::SoftEdge, matches!(shader, Shader::Billboard | Shader::Mesh | Shader::Impostor));
        let alpha_to_coverage_enabled = is_plant && count > 1;
        let target = [Some(wgpu::ColorTargetState {
            format: COLOUR_FORMAT,
            blend: blended.then_some(wgpu::BlendState::ALPHA_BLENDING),
            // Where alpha means coverage, it must not reach the frame, which stays opaque.
            write_mask: if blended || alpha_to_coverage_enabled {
                wgpu::ColorWrites::COLOR
            } else {
                wgpu::ColorWrites::ALL
            },
        })];
        let fragment = |entry: &'static str, targets| wgpu::FragmentState {
            module,
            entry_point: Some(entry),
            compilation_options: Default::default(),
            targets,
        };
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &buffers,
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: (shader == Shader::Terrain && !variant.shadow_pass).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(!blended && shader != Shader::Sky),
                depth_compare: Some(if shader == Shader::Sky {
                    wgpu::CompareFunction::GreaterEqual
                } else {
                    wgpu::CompareFunction::Greater
                }),
                stencil: Default::default(),
                bias: wgpu::DepthBiasState {
                    slope_scale: if variant.shadow_pass { -2.0 } else { 0.0 },
                    ..Default::default()
                },
            }),
            multisample: wgpu::MultisampleState { count, alpha_to_coverage_enabled, ..Default::default() },
            fragment: if variant.shadow_pass {
                is_plant.then(|| fragment("cast_shadow", &[]))
            } else {
                Some(fragment("fragment", &target))
            },
            multiview_mask: None,
            cache: None,
        })
    }
}

#[cfg(test)]
mod tests {
    use wgpu::naga;

    use super::*;

    #[test]
    fn every_shader_validates_at_every_quality() {
        let variants = Quality::ALL.map(|quality| Variant::of(&Options::new(quality)));
        for shader in
            [Shader::Sky, Shader::Terrain, Shader::Billboard, Shader::SoftEdge, Shader::Mesh, Shader::Impostor]
        {
            for variant in variants.into_iter().chain([Variant::shadow(), Variant { wireframe: true, ..variants[0] }]) {
                let source = source(shader, variant);
                let module = naga::front::wgsl::parse_str(&source)
                    .unwrap_or_else(|error| panic!("{}", error.emit_to_string(&source)));
                let mut validator =
                    naga::valid::Validator::new(naga::valid::ValidationFlags::all(), Default::default());
                validator
                    .validate(&module)
                    .unwrap_or_else(|error| panic!("{shader:?}: {}", error.emit_to_string(&source)));
            }
        }
    }
}
