//! The textures that a frame is drawn into.

use glam::UVec2;
use wgpu::TextureUsages;

use super::error::RenderError;
use super::gpu::{BYTES_PER_PIXEL, Gpu, extent, texture_descriptor};

pub const COLOUR_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Rgba8Unorm;
/// Reverse Z: 1 is near and 0 is infinitely far.
pub const DEPTH_FORMAT: wgpu::TextureFormat = wgpu::TextureFormat::Depth32Float;

/// Pixels are copied back in bands of at most this size.
const MAX_READ_BACK_BYTES: u32 = 32 << 20;

pub struct RenderTarget {
    size: UVec2,
    msaa_samples: u32,
    output: wgpu::TextureView,
    /// Resolved into `output`.
    multisampled: Option<wgpu::TextureView>,
    depth: wgpu::TextureView,
}

impl RenderTarget {
    pub fn new(gpu: &Gpu, label: &str, size: UVec2, msaa_samples: u32) -> Self {
        let attachment = |role: &str, format: wgpu::TextureFormat, sample_count: u32, usage: TextureUsages| {
            let label = format!("{label} {role}");
            let descriptor = texture_descriptor(&label, size, format, usage | TextureUsages::RENDER_ATTACHMENT);
            let texture = gpu.device.create_texture(&wgpu::TextureDescriptor { sample_count, ..descriptor });
            texture.create_view(&wgpu::TextureViewDescriptor { label: Some(&label), ..Default::default() })
        };
        let multisampled = || attachment("multisampled colour", COLOUR_FORMAT, msaa_samples, TextureUsages::empty());
        Self {
            size,
            msaa_samples,
            output: attachment("colour", COLOUR_FORMAT, 1, TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_SRC),
            multisampled: (msaa_samples > 1).then(multisampled),
            depth: attachment("depth", DEPTH_FORMAT, msaa_samples, TextureUsages::empty()),
        }
    }

    pub fn matches(&self, size: UVec2, msaa_samples: u32) -> bool {
        self.size == size && self.msaa_samples == msaa_samples
    }

    pub fn output(&self) -> &wgpu::TextureView {
        &self.output
    }

    pub fn begin_pass<'a>(
        &self,
        encoder: &'a mut wgpu::CommandEncoder,
        label: &str,
        clear: wgpu::Color,
    ) -> wgpu::RenderPass<'a> {
        let is_resolved = self.multisampled.is_some();
        let store = if is_resolved { wgpu::StoreOp::Discard } else { wgpu::StoreOp::Store };
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            label: Some(label),
            color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                view: self.multisampled.as_ref().unwrap_or(&self.output),
                depth_slice: None,
                resolve_target: is_resolved.then_some(&self.output),
                ops: wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store },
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
        let mark = gpu.errors.mark();
        let row_bytes = (BYTES_PER_PIXEL * size.x).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let band_rows = (MAX_READ_BACK_BYTES / row_bytes).min(size.y);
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
            let mut encoder = gpu.command_encoder("read-back");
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
