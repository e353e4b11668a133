//! Mip levels in which foliage neither dissolves with distance nor grows a dark fringe.

use glam::{UVec2, Vec4, uvec2};
use rayon::prelude::*;

use crate::world::{GridRect, Picture};

const LARGEST_SIDE: u32 = 2048;
/// A cut-out needs a few texels to keep its coverage.
const SMALLEST_CUT_OUT_SIDE: u32 = 4;

/// The mip levels of each of the [`atlas_columns`].
pub fn atlas_mip_levels(atlas: &Picture, atlas_cell_count: u32, alpha_threshold: f32) -> Vec<Vec<Picture>> {
    atlas_columns(atlas, atlas_cell_count).par_iter().map(|column| mip_levels(column, Some(alpha_threshold))).collect()
}

/// Each column of an atlas as a texture of its own, so that none can bleed into the next.
pub fn atlas_columns(atlas: &Picture, atlas_cell_count: u32) -> Vec<Picture> {
    let size = atlas.size();
    // Where the width does not divide, a pixel that two atlas cells share belongs to neither.
    let first = |atlas_cell: u32| (atlas_cell * size.x).div_ceil(atlas_cell_count).min(size.x - 1);
    let width = (0..atlas_cell_count)
        .map(|atlas_cell| ((atlas_cell + 1) * size.x / atlas_cell_count).saturating_sub(first(atlas_cell)))
        .min()
        .unwrap_or(1)
        .max(1);
    let column =
        |atlas_cell: u32| Picture::from_fn(uvec2(width, size.y), |at| atlas.pixel(at + uvec2(first(atlas_cell), 0)));
    (0..atlas_cell_count).into_par_iter().map(column).collect()
}

/// Gives what is transparent the colour of what is visible near it, so that no renderer's filter mixes in black.
pub fn with_colour_spread(picture: &Picture) -> Picture {
    let base = MipLevel { rect: GridRect::from_size(picture.size()), texels: picture.pixels().to_vec() };
    let mut levels: Vec<MipLevel> = std::iter::successors(Some(base), MipLevel::halved).collect();
    spread_colour(&mut levels);
    Picture::new(picture.size(), levels.swap_remove(0).texels)
}

fn spread_colour(levels: &mut [MipLevel]) {
    for coarse in (1..levels.len()).rev() {
        let (finer, coarser) = levels.split_at_mut(coarse);
        finer[coarse - 1].dilate_from(&coarser[0]);
    }
}

/// With a threshold, every level passes the alpha test over the same share of its area as the picture does.
/// Without one, the levels are opaque.
pub fn mip_levels(picture: &Picture, alpha_threshold: Option<f32>) -> Vec<Picture> {
    let opaque = |&[r, g, b, a]: &[u8; 4]| [r, g, b, if alpha_threshold.is_some() { a } else { 255 }];
    let base =
        MipLevel { rect: GridRect::from_size(picture.size()), texels: picture.pixels().iter().map(opaque).collect() };
    let mut levels: Vec<MipLevel> = std::iter::successors(Some(base), MipLevel::halved).collect();

    if let Some(threshold) = alpha_threshold.map(|threshold| threshold * 255.0) {
        spread_colour(&mut levels);
        let passing = levels[0].texels.iter().filter(|texel| f32::from(texel[3]) >= threshold).count();
        let coverage = passing as f32 / levels[0].texels.len() as f32;
        levels.truncate(
            1 + levels[1..].iter().take_while(|level| level.rect.max.max_element() >= SMALLEST_CUT_OUT_SIDE).count(),
        );
        for level in &mut levels[1..] {
            level.keep_coverage(coverage, threshold);
        }
    }
    let fitting = levels.into_iter().skip_while(|level| level.rect.max.max_element() > LARGEST_SIDE);
    fitting.map(|level| Picture::new(level.rect.max, level.texels)).collect()
}

/// For a texture that is blended: each level has the mean alpha of what it covers.
pub fn blended_mip_levels(picture: &Picture) -> Vec<Picture> {
    let base = MipLevel { rect: GridRect::from_size(picture.size()), texels: picture.pixels().to_vec() };
    let mut levels: Vec<MipLevel> = std::iter::successors(Some(base), MipLevel::halved).collect();
    spread_colour(&mut levels);
    let fitting = levels.into_iter().skip_while(|level| level.rect.max.max_element() > LARGEST_SIDE);
    fitting.map(|level| Picture::new(level.rect.max, level.texels)).collect()
}

/// The picture, halved until neither side is over `side`.
pub fn shrunk(picture: &Picture, side: u32) -> Picture {
    let mut level = MipLevel { rect: GridRect::from_size(picture.size()), texels: picture.pixels().to_vec() };
    while level.rect.max.max_element() > side
        && let Some(half) = level.halved()
    {
        level = half;
    }
    Picture::new(level.rect.max, level.texels)
}

/// The mean colour of what is opaque in `pictures`, gamma-encoded, with the share that is opaque as its alpha.
pub fn mean_colour<'a>(pictures: impl IntoIterator<Item = &'a Picture>) -> Vec4 {
    const LEAST_WEIGHT: f32 = 1e-6;
    let mut sum = Vec4::ZERO;
    let mut count = 0.0;
    for pixel in pictures.into_iter().flat_map(Picture::pixels) {
        let pixel = Vec4::from(pixel.map(f32::from)) / 255.0;
        sum += pixel.with_w(1.0) * pixel.w;
        count += 1.0;
    }
    (sum / sum.w.max(LEAST_WEIGHT)).with_w(sum.w / count)
}

struct MipLevel {
    rect: GridRect,
    texels: Vec<[u8; 4]>,
}

impl MipLevel {
    /// Colours are averaged as light, and weighted by alpha, so that hidden texels add nothing.
    fn halved(&self) -> Option<Self> {
        let size = self.rect.max;
        let half = (size / 2).max(UVec2::ONE);
        let texel = |at: UVec2| {
            let covered = GridRect { min: at * size / half, max: (at + 1) * size / half };
            let mut sum = Vec4::ZERO;
            for source in covered.coords() {
                let texel = Vec4::from(self.texels[self.rect.index_of(source)].map(f32::from));
                sum += (texel * texel).with_w(1.0) * texel.w;
            }
            let mean = (sum / sum.w.max(1.0)).sqrt().with_w((sum.w / covered.area() as f32).max(sum.w.min(1.0)));
            (mean + 0.5).to_array().map(|channel| channel as u8)
        };
        let rect = GridRect::from_size(half);
        (size != UVec2::ONE).then(|| Self { rect, texels: rect.coords().map(texel).collect() })
    }

    /// Gives hidden texels the colour of what is visible near them, since filtering mixes them in.
    fn dilate_from(&mut self, coarser: &Self) {
        const BARELY_VISIBLE: u8 = 16;
        for (texel, at) in self.texels.iter_mut().zip(self.rect.coords()).filter(|(texel, _)| texel[3] < BARELY_VISIBLE)
        {
            texel[..3].copy_from_slice(&coarser.texels[coarser.rect.index_of((at / 2).min(coarser.rect.max - 1))][..3]);
        }
    }

    /// Scales alpha so that the most opaque `coverage` of the texels reaches `threshold`.
    fn keep_coverage(&mut self, coverage: f32, threshold: f32) {
        let mut alphas: Vec<u8> = self.texels.iter().map(|texel| texel[3]).collect();
        let passing = ((coverage * alphas.len() as f32).round() as usize).max(1);
        let hidden = alphas.len() - passing;
        let (below, &mut last_in, _) = alphas.select_nth_unstable(hidden);
        let first_out = below.iter().copied().max().unwrap_or(last_in);
        if last_in > 0 && coverage > 0.0 {
            let scale = threshold / ((f32::from(last_in) + f32::from(first_out)) / 2.0);
            // A picture that is solid all over keeps its full alpha.
            let scale = if last_in == 255 { 1.0 } else { scale };
            for texel in &mut self.texels {
                texel[3] = (f32::from(texel[3]) * scale).ceil() as u8;
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::world::random::{hash_at, unit};

    #[test]
    fn sparse_leaves_keep_their_coverage_and_colour_in_every_level() {
        let leaves = Picture::from_fn(uvec2(253, 200), |at| {
            if unit(hash_at(1, at / 3)) < 0.25 { [40, 200, 40, 255] } else { [0; 4] }
        });
        for level in mip_levels(&leaves, Some(0.5)) {
            let coverage = 1.0 - level.transparent_share();
            assert!((0.17..0.36).contains(&coverage), "{coverage} at {}", level.size());
            assert!(level.pixels().iter().all(|pixel| pixel[1] >= 198), "a dark fringe at {}", level.size());
        }
    }

    #[test]
    fn atlas_cells_do_not_bleed_when_the_width_does_not_divide() {
        let shade = |x: u32| (x as f32 + 0.5) / 101.0 * 3.0;
        let atlas = Picture::from_fn(uvec2(101, 40), |at| [shade(at.x) as u8 * 100, 0, 0, 255]);
        for (atlas_cell, levels) in atlas_mip_levels(&atlas, 3, 0.5).iter().enumerate() {
            assert!(levels.iter().flat_map(Picture::pixels).all(|pixel| *pixel == [atlas_cell as u8 * 100, 0, 0, 255]));
        }
    }
}
