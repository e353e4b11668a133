//! Render pipelines, each compiled when it is first used, and the pass that they are set on.

use std::cell::RefCell;

use foldhash::HashMap;

use super::layouts::BindGroupLayouts;
use super::options::RenderOptions;
use super::pass::PassId;
use super::render_target::{COLOUR_FORMAT, DEPTH_FORMAT};
use super::shader_types::{MESH_VERTICES, TERRAIN_VERTICES, WATER_VERTICES};
use super::shaders::{self, Shader, ShaderVariant};

/// Negative, since depth is reversed.
const SHADOW_SLOPE_BIAS: f32 = -2.0;

/// A render pass that is being recorded.
pub struct ActivePass<'a> {
    pub id: PassId,
    pub encoder: wgpu::RenderPass<'a>,
    pub variant: ShaderVariant,
    pipelines: &'a PipelineCache,
}

impl<'a> ActivePass<'a> {
    pub fn new(
        id: PassId,
        encoder: wgpu::RenderPass<'a>,
        options: &RenderOptions,
        pipelines: &'a PipelineCache,
    ) -> Self {
        Self { id, encoder, variant: ShaderVariant::new(options, id), pipelines }
    }

    /// Sets the pipeline for this pass's variant of `shader`.
    pub fn set_shader(&mut self, shader: Shader) {
        let mut compiled = self.pipelines.compiled.borrow_mut();
        let key = (shader, self.variant);
        self.encoder.set_pipeline(compiled.entry(key).or_insert_with(|| self.pipelines.compile(shader, self.variant)));
    }
}

#[derive(Clone, Copy, PartialEq)]
enum BlendMode {
    Opaque,
    /// Alpha-tested, or with multisampling, alpha-to-coverage.
    Mask,
    Blend,
}

impl BlendMode {
    fn of(shader: Shader) -> Self {
        match shader {
            Shader::Sky { .. } | Shader::Terrain { .. } | Shader::TerrainPrelight | Shader::Bridge => Self::Opaque,
            Shader::Billboard | Shader::Mesh | Shader::Impostor => Self::Mask,
            Shader::SoftEdges | Shader::Water { .. } | Shader::FreshWater { .. } | Shader::Road => Self::Blend,
        }
    }
}

pub struct PipelineCache {
    device: wgpu::Device,
    pub layouts: BindGroupLayouts,
    compiled: RefCell<HashMap<(Shader, ShaderVariant), wgpu::RenderPipeline>>,
}

impl PipelineCache {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), layouts: BindGroupLayouts::new(device), compiled: RefCell::default() }
    }

    fn compile(&self, shader: Shader, variant: ShaderVariant) -> wgpu::RenderPipeline {
        let label = format!("{shader:?}, {variant:?}");
        let module = &self.device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: Some(&label),
            source: wgpu::ShaderSource::Wgsl(shaders::link(shader, variant).into()),
        });

        let alpha_mode = BlendMode::of(shader);
        let is_blended = alpha_mode == BlendMode::Blend;
        let alpha_to_coverage_enabled = alpha_mode == BlendMode::Mask && variant.msaa_samples() > 1;
        // Where alpha means coverage, it must not reach the frame, which stays opaque.
        let writes_alpha = !is_blended && !alpha_to_coverage_enabled;
        let colour_targets = [Some(wgpu::ColorTargetState {
            format: COLOUR_FORMAT,
            blend: is_blended.then_some(wgpu::BlendState::ALPHA_BLENDING),
            write_mask: if writes_alpha { wgpu::ColorWrites::ALL } else { wgpu::ColorWrites::COLOR },
        })];
        let fragment_stage = |entry_point: &'static str, targets| wgpu::FragmentState {
            module,
            entry_point: Some(entry_point),
            compilation_options: Default::default(),
            targets,
        };
        let fragment = match alpha_mode {
            _ if !variant.is_shadow_pass => Some(fragment_stage("fragment", &colour_targets)),
            BlendMode::Mask => Some(fragment_stage("shadow_fragment", &[])),
            BlendMode::Opaque | BlendMode::Blend => None,
        };
        let is_main_pass = !variant.is_shadow_pass && !variant.is_reflection_pass;
        let cull_mode = (is_main_pass && matches!(shader, Shader::Terrain { .. })).then_some(wgpu::Face::Back);

        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: Some(&label),
            layout: Some(&self.pipeline_layout(shader, &label)),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: vertex_buffers(shader),
            },
            primitive: wgpu::PrimitiveState { cull_mode, ..Default::default() },
            depth_stencil: (shader != Shader::TerrainPrelight).then(|| depth_state(shader, variant)),
            multisample: wgpu::MultisampleState {
                count: variant.msaa_samples(),
                alpha_to_coverage_enabled,
                ..Default::default()
            },
            fragment,
            multiview_mask: None,
            cache: None,
        })
    }

    fn pipeline_layout(&self, shader: Shader, label: &str) -> wgpu::PipelineLayout {
        let BindGroupLayouts { frame, material, road_texture, instance_group, instances } = &self.layouts;
        let groups = match shader {
            Shader::Sky { .. } | Shader::Water { .. } | Shader::FreshWater { .. } => vec![frame],
            Shader::Terrain { .. } => vec![frame, material, material],
            Shader::TerrainPrelight => vec![frame, material],
            Shader::Road | Shader::Bridge => vec![frame, road_texture],
            Shader::Billboard | Shader::SoftEdges | Shader::Mesh | Shader::Impostor => {
                vec![frame, material, instance_group, instances]
            }
        };
        let groups: Vec<_> = groups.into_iter().map(Some).collect();
        self.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label: Some(label),
            bind_group_layouts: &groups,
            immediate_size: 0,
        })
    }
}

pub fn vertex_buffers(shader: Shader) -> &'static [Option<wgpu::VertexBufferLayout<'static>>] {
    match shader {
        Shader::Terrain { .. } | Shader::Water { .. } => &[Some(TERRAIN_VERTICES)],
        Shader::FreshWater { .. } => &[Some(WATER_VERTICES)],
        Shader::Road | Shader::Bridge | Shader::Mesh => &[Some(MESH_VERTICES)],
        Shader::Sky { .. } | Shader::TerrainPrelight | Shader::Billboard | Shader::SoftEdges | Shader::Impostor => &[],
    }
}

fn depth_state(shader: Shader, variant: ShaderVariant) -> wgpu::DepthStencilState {
    // The sky lies at the very depth that the target is cleared to.
    let is_sky = matches!(shader, Shader::Sky { .. });
    let is_solid = BlendMode::of(shader) != BlendMode::Blend || matches!(shader, Shader::FreshWater { .. });
    let slope_scale = if variant.is_shadow_pass { SHADOW_SLOPE_BIAS } else { 0.0 };
    wgpu::DepthStencilState {
        format: DEPTH_FORMAT,
        depth_write_enabled: Some(!is_sky && is_solid),
        depth_compare: Some(if is_sky { wgpu::CompareFunction::GreaterEqual } else { wgpu::CompareFunction::Greater }),
        stencil: Default::default(),
        bias: wgpu::DepthBiasState { slope_scale, ..Default::default() },
    }
}
