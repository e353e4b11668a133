//! Screenshots: a frame of any size, drawn in tiles so that its render targets stay small.

use std::time::{Duration, Instant};

use glam::{UVec2, uvec2};

use super::camera::Camera;
use super::error::RenderError;
use super::options::RenderOptions;
use super::render_target::RenderTarget;
use super::renderer::Renderer;
use super::stages::{PreparedFrame, RenderStats};
use crate::progress::Progress;
use crate::world::{GridRect, Picture, World};

/// A 4K frame, whose multisampled targets take 300 MB. Both sides are even, which keeps the 2 × 2 quads that
/// derivatives are taken over where they would be in one whole frame.
const MAX_TILE_SIZE: UVec2 = uvec2(3840, 2160);

pub struct Screenshot {
    pub picture: Picture,
    pub stats: RenderStats,
    /// How long it took to prepare and draw, without copying it back.
    pub draw_time: Duration,
}

impl Renderer {
    /// Draws a finished frame of up to [`super::Gpu::max_side`] pixels a side, and copies it back. It waits for all
    /// art, whatever `options` say. A device error is returned, and not left for [`super::Gpu::take_error`].
    pub fn screenshot(
        &mut self,
        world: &World,
        camera: &Camera,
        size: UVec2,
        options: &RenderOptions,
        progress: &Progress,
    ) -> Result<Screenshot, RenderError> {
        let gpu = self.gpu().clone();
        let max_side = gpu.max_side();
        if size.min_element() == 0 || size.max_element() > max_side {
            return Err(RenderError::BadSize { size, max_side });
        }
        let whole = GridRect::from_size(size);
        let mut pixels: Vec<[u8; 4]> = Vec::new();
        pixels.try_reserve_exact(whole.area()).map_err(|_| RenderError::OutOfMemory(size))?;

        let options = RenderOptions { wait_for_art: true, ..*options };
        let tile_size = size.min(MAX_TILE_SIZE);
        let tiles = GridRect::from_size((size + tile_size - 1) / tile_size);
        progress.begin(tiles.area());
        progress.check()?;
        let mark = gpu.errors.mark();
        self.restart_after_error();

        let mut draw_time = Duration::ZERO;
        let mut start = Instant::now();
        let draw_tiles = |frame: &mut PreparedFrame, target: &RenderTarget| -> Result<RenderStats, RenderError> {
            let mut stats = RenderStats::default();
            for tile in tiles.coords() {
                let rect = GridRect::from_corner(tile * tile_size, tile_size).intersect(whole);
                stats = frame.draw_tile(target, rect.min);
                gpu.wait_since(mark)?;
                draw_time += start.elapsed();

                pixels.resize(rect.max.y as usize * size.x as usize, [0; 4]);
                target.read_rows(&gpu, rect.size(), |y, row| {
                    let first = whole.index_of(rect.min + uvec2(0, y));
                    pixels[first..first + row.len()].copy_from_slice(row);
                })?;
                progress.advance(1)?;
                start = Instant::now();
            }
            Ok(stats)
        };
        let drawn = self.with_frame(world, camera, size, tile_size, &options, draw_tiles);
        gpu.errors.check_since(mark)?;
        let stats = drawn.ok_or(RenderError::NothingDrawn)??;
        Ok(Screenshot { picture: Picture::new(size, pixels), stats, draw_time })
    }
}
