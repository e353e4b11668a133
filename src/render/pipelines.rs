//! Shaders and their pipelines. Each variant is compiled, with its switches as constants, when first used.

use std::cell::RefCell;

use foldhash::HashMap;

use super::frame::{CAMERA_PASS, FIRST_SHADOW_PASS, MIRROR_PASS};
use super::layouts::Layouts;
use super::target::{COLOUR_FORMAT, DEPTH_FORMAT};
use super::{Gpu, Options, Quality};
use crate::world::Vertex;

macro_rules! wgsl {
    ($($name:literal),+) => { concat!($(include_str!(concat!("../../shaders/", $name, ".wgsl"))),+) };
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Shader {
    Sky {
        sea: bool,
        skybox: bool,
    },
    /// Ground with a colour alone or with textures, and with holes or without: cutting them costs early depth tests.
    Terrain {
        textured: bool,
        holed: bool,
    },
    Water,
    Road,
    Billboard,
    /// The blended fringe of a billboard with soft edges.
    SoftEdge,
    Mesh,
    Impostor,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub struct Variant {
    pub quality: Quality,
    shadow_pass: bool,
    mirror_pass: bool,
    lit: bool,
    /// Whether any lines are drawn on the ground.
    lines: bool,
}

impl Variant {
    pub fn of(options: &Options, pass: usize) -> Self {
        let lines = pass == CAMERA_PASS && (options.wireframe || options.contours || options.grid);
        match pass {
            FIRST_SHADOW_PASS.. => {
                Self { quality: Quality::Low, shadow_pass: true, mirror_pass: false, lit: false, lines }
            }
            _ => Self {
                quality: options.quality,
                shadow_pass: false,
                mirror_pass: pass == MIRROR_PASS,
                lit: options.lighting,
                lines,
            },
        }
    }

    fn samples_per_pixel(self) -> u32 {
        if self.mirror_pass { 1 } else { self.quality.budget().samples_per_pixel }
    }
}

fn source(shader: Shader, variant: Variant) -> String {
    let switches = [
        ("SHADOW_PASS", variant.shadow_pass),
        ("MIRROR_PASS", variant.mirror_pass),
        ("LIT", variant.lit),
        ("LINES", variant.lines),
        ("DETAILED", variant.quality != Quality::Low),
        ("MULTISAMPLED", variant.samples_per_pixel() > 1),
        ("SOFT_EDGE", shader == Shader::SoftEdge),
        ("SEA", matches!(shader, Shader::Sky { sea: true, .. })),
        ("MAY_HAVE_SKYBOX", !matches!(shader, Shader::Sky { skybox: false, .. })),
        ("TEXTURED", matches!(shader, Shader::Terrain { textured: true, .. })),
        ("HOLED", matches!(shader, Shader::Terrain { holed: true, .. })),
    ];
    let switches: String = switches.map(|(name, value)| format!("const {name} = {value};\n")).concat();
    let body = match shader {
        Shader::Sky { .. } => wgsl!("common", "heavens", "sky"),
        Shader::Terrain { .. } => wgsl!("common", "page", "ground", "terrain"),
        Shader::Water => wgsl!("common", "heavens", "water"),
        Shader::Road => wgsl!("common", "road"),
        Shader::Billboard | Shader::SoftEdge => wgsl!("common", "plant", "billboard"),
        Shader::Mesh => wgsl!("common", "plant", "mesh"),
        Shader::Impostor => wgsl!("common", "plant", "impostor"),
    };
    let cascades = if variant.lit && !variant.mirror_pass { variant.quality.budget().shadow_cascades } else { 0 };
    format!("{switches}const CASCADES = {cascades};\n{body}")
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
            Shader::Sky { .. } => (vec![frame], Vec::new()),
            Shader::Water => (vec![frame], vertices(size_of::<glam::Vec4>(), &TERRAIN_VERTEX)),
            Shader::Terrain { .. } => {
                (vec![frame, surface, surface], vertices(size_of::<glam::Vec4>(), &TERRAIN_VERTEX))
            }
            Shader::Road => (vec![frame, surface], vertices(size_of::<Vertex>(), &MESH_VERTEX)),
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

        let (count, blended) =
            (variant.samples_per_pixel(), matches!(shader, Shader::SoftEdge | Shader::Water | Shader::Road));
        let (is_plant, is_sky) = (
            matches!(shader, Shader::Billboard | Shader::Mesh | Shader::Impostor),
            matches!(shader, Shader::Sky { .. }),
        );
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
                cull_mode: (matches!(shader, Shader::Terrain { .. }) && !variant.shadow_pass && !variant.mirror_pass)
                    .then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: Some(wgpu::DepthStencilState {
                format: DEPTH_FORMAT,
                depth_write_enabled: Some(!blended && !is_sky),
                depth_compare: Some(if is_sky {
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
    fn every_shader_validates_in_every_pass() {
        let variant =
            |quality: Quality, pass: usize| Variant::of(&Options { grid: true, ..Options::new(quality) }, pass);
        let variants = [
            variant(Quality::Low, CAMERA_PASS),
            variant(Quality::High, CAMERA_PASS),
            variant(Quality::High, MIRROR_PASS),
            variant(Quality::Low, FIRST_SHADOW_PASS),
        ];
        let terrains = [true, false].map(|both| Shader::Terrain { textured: both, holed: both });
        let others = [
            Shader::Sky { sea: false, skybox: false },
            Shader::Sky { sea: true, skybox: true },
            Shader::Water,
            Shader::Road,
            Shader::Billboard,
            Shader::SoftEdge,
            Shader::Mesh,
            Shader::Impostor,
        ];
        for shader in terrains.into_iter().chain(others) {
            for variant in variants {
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
