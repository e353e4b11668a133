//! An alpha test that holds up in a renderer that makes its own mip levels.
//!
//! Such a renderer averages alpha, so sparse leaves fall under the usual cutoff of one half, and a distant tree is
//! bare. A lower cutoff keeps them, and alpha is remapped so that the outline up close stays where it was.

use glam::{UVec2, Vec2, vec2};

use crate::world::{GridRect, Picture, byte_of};

/// Any lower, and one leaf would fill the whole texel that it lies in.
const LOWEST_CUTOFF: f32 = 0.1;
/// How much of the picture's coverage every mip level keeps.
const KEPT_COVERAGE: f32 = 0.9;

/// The picture with new alpha, and the highest cutoff at which none of its box-filtered mip levels thins out.
/// The texels that pass it are those that passed `threshold`.
pub fn with_lasting_cutoff(picture: &Picture, threshold: f32) -> (Picture, f32) {
    let first_passing = (threshold * 255.0).ceil();
    // Each texel's new alpha is `x × cutoff + y`, which can be averaged before the cutoff is known.
    let terms = |pixel: &[u8; 4]| {
        let alpha = f32::from(pixel[3]);
        let above = (alpha - first_passing + 1.0) / (256.0 - first_passing);
        if alpha < first_passing { vec2(alpha / first_passing, 0.0) } else { vec2(1.0 - above, above) }
    };
    let mut rect = GridRect::from_size(picture.size());
    let mut level: Vec<Vec2> = picture.pixels().iter().map(terms).collect();
    let coverage = level.iter().filter(|terms| terms.y > 0.0).count() as f32 / level.len() as f32;
    let mut cutoff = threshold;
    while rect.area() > 1 {
        (rect, level) = halved(rect, &level);
        cutoff = cutoff.min(cutoff_that_passes(&level, coverage * KEPT_COVERAGE));
    }
    // Half way between two bytes, so that no texel lies on it.
    let last_hidden = (cutoff.max(LOWEST_CUTOFF.min(threshold)) * 255.0 - 1.0).floor();
    let cutoff = (last_hidden + 0.5) / 255.0;

    let remap = |pixel: &[u8; 4]| {
        let terms = terms(pixel);
        let alpha = byte_of(terms.x * cutoff + terms.y);
        let alpha = if terms.y > 0.0 { alpha.max(last_hidden as u8 + 1) } else { alpha.min(last_hidden as u8) };
        [pixel[0], pixel[1], pixel[2], alpha]
    };
    (Picture::new(picture.size(), picture.pixels().iter().map(remap).collect()), cutoff)
}

fn halved(rect: GridRect, level: &[Vec2]) -> (GridRect, Vec<Vec2>) {
    let half = GridRect::from_size((rect.max / 2).max(UVec2::ONE));
    let mean = |at: UVec2| {
        let covered = GridRect { min: at * rect.max / half.max, max: (at + 1) * rect.max / half.max };
        covered.coords().map(|source| level[rect.index_of(source)]).sum::<Vec2>() / covered.area() as f32
    };
    (half, half.coords().map(mean).collect())
}

/// The highest cutoff that `share` of the texels pass.
fn cutoff_that_passes(level: &[Vec2], share: f32) -> f32 {
    let highest_passed = |terms: &Vec2| terms.y / (1.0 - terms.x).max(f32::EPSILON);
    let mut cutoffs: Vec<f32> = level.iter().map(highest_passed).collect();
    let passing = ((share * level.len() as f32).ceil() as usize).clamp(1, level.len());
    *cutoffs.select_nth_unstable_by(level.len() - passing, f32::total_cmp).1
}
