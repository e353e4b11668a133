//! The textures that a frame is drawn into.

use glam::UVec2;
use wgpu::TextureUsages as Usage;

use super::gpu::{extent, texture_descriptor};
use super::{Gpu, RenderError};

pub const COLOUR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Reverse Z: 1 is near and 0 is infinitely far.
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

pub struct Target {
    size: UVec2,
    samples: u32,
    output: wgpu::TextureView,
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl Target {
    pub fn new(gpu: &Gpu, size: UVec2, samples: u32) -> Self {
        let texture = |format: wgpu::TextureFormat, sample_count: u32, usage: Usage| {
            let descriptor = texture_descriptor(size, format, usage | Usage::RENDER_ATTACHMENT);
            gpu.device
                .create_texture(&wgpu::TextureDescriptor { sample_count, ..descriptor })
                .create_view(&Default::default())
        };
        Self {
            size,
            samples,
            output: texture(COLOUR_FORMAT, 1, Usage::TEXTURE_BINDING | Usage::COPY_SRC),
            multisampled: (samples > 1).then(|| texture(COLOUR_FORMAT, samples, Usage::empty())),
            depth: texture(DEPTH_FORMAT, samples, Usage::empty()),
        }
    }

    pub fn fits(&self, size: UVec2, samples: u32) -> bool {
        self.size == size && self.samples == samples
    }

    pub fn output(&self) -> &wgpu::TextureView {
        &self.output
    }

    pub fn begin<'a>(&self, encoder: &'a mut wgpu::CommandEncoder, clear: wgpu::Color) -> wgpu::RenderPass<'a> {
        let (view, resolve_target, store) = match &self.multisampled {
            Some(multisampled) => (multisampled, Some(&self.output), wgpu::StoreOp::Discard),
            None => (&self.output, None, wgpu::StoreOp::Store),
        };
        let ops = wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view,
                depth_slice: None,
                resolve_target,
                ops,
            })],
            depth_stencil_attachment: Some(depth_attachment(&self.depth, wgpu::StoreOp::Discard)),
            ..Default::default()
        })
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Waits for the frame, and hands `take_row` each row of its top-left `size` pixels, with its number.
    pub fn read_rows(
        &self,
        gpu: &Gpu,
        size: UVec2,
        mut take_row: impl FnMut(u32, &[[u8; 4]]),
    ) -> Result<(), RenderError> {
        const MAX_BAND_BYTES: u32 = 32 << 20;
        let mark = gpu.errors.mark();
        let row_bytes = (4 * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band_rows = (MAX_BAND_BYTES / row_bytes).min(size.y);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size: u64::from(row_bytes * band_rows),
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(row_bytes), ..Default::default() };
        for top in (0..size.y).step_by(band_rows as usize) {
            let bottom = (top + band_rows).min(size.y);
            let origin = wgpu::Origin3d { x: 0, y: top, z: 0 };
            let mut encoder = gpu.device.create_command_encoder(&Default::default());
            encoder.copy_texture_to_buffer(
                wgpu::TexelCopyTextureInfo { origin, ..self.output.texture().as_image_copy() },
                wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
                extent(size.with_y(bottom - top)),
            );
            gpu.queue.submit([encoder.finish()]);
            buffer.map_async(wgpu::MapMode::Read, .., drop);
            gpu.wait_since(mark)?;

            let bytes = buffer.get_mapped_range(..).map_err(|error| RenderError::Device(error.to_string()))?;
            for (y, row) in (top..bottom).zip(bytes.chunks_exact(row_bytes as usize)) {
                take_row(y, &row.as_chunks().0[..size.x as usize]);
            }
            drop(bytes);
            buffer.unmap();
        }
        Ok(())
    }
}

pub fn depth_attachment(view: &wgpu::TextureView, store: wgpu::StoreOp) -> wgpu::RenderPassDepthStencilAttachment<'_> {
    wgpu::RenderPassDepthStencilAttachment {
        view,
        depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.0), store }),
        stencil_ops: None,
    }
}
