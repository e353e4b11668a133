//! Runs work on a large area in bands of rows, which lets it report progress and stop soon after a cancel.

use glam::{UVec2, uvec2};

use super::EditError;
use crate::edit::memory;
use crate::progress::{Cancelled, Progress};
use crate::world::{GridRect, Mask, Plants, TILE, Terrain};

/// About how many samples or plants a band holds: enough for every thread, and done in a moment.
const ITEMS_PER_BAND: u64 = 1 << 21;

/// Calls `work` with bands of `samples` that share no tile.
pub fn over_samples(samples: GridRect, progress: &Progress, work: impl FnMut(GridRect)) -> Result<(), Cancelled> {
    let rows = ITEMS_PER_BAND as u32 / samples.size().x.max(1);
    each_band(samples, rows.max(1).next_multiple_of(TILE), progress, work)
}

/// Calls `work` with bands of `cells`.
pub fn over_plants(
    plants: &mut Plants,
    cells: GridRect,
    progress: &Progress,
    mut work: impl FnMut(&mut Plants, GridRect),
) -> Result<(), Cancelled> {
    let bands = plants.count_in(cells).div_ceil(ITEMS_PER_BAND).max(1) as u32;
    let rows = if bands == 1 { cells.max.y } else { cells.size().y / bands };
    each_band(cells, rows.max(1), progress, |band| work(plants, band))
}

/// [`Mask::from_fn`] in bands.
pub fn mask_from_fn(
    samples: UVec2,
    progress: &Progress,
    share: impl Fn(UVec2) -> f32 + Sync,
) -> Result<Mask, Cancelled> {
    let mut mask = Mask::new(samples);
    over_samples(GridRect::from_size(samples), progress, |band| mask.rewrite(band, |at, _| Mask::level_of(share(at))))?;
    Ok(mask)
}

/// [`Terrain::from_fn`] in bands.
pub fn terrain_from_fn(
    samples: UVec2,
    spacing_m: f32,
    progress: &Progress,
    height: impl Fn(UVec2) -> f32 + Sync,
) -> Result<Terrain, EditError> {
    let mut terrain = Terrain::flat(samples, spacing_m)?;
    memory::check_grid_fits("the terrain", samples, size_of::<f32>() as u64)?;
    over_samples(terrain.rect(), progress, |band| terrain.fill(band, &height))?;
    Ok(terrain)
}

/// Bands start at multiples of `rows`.
fn each_band(area: GridRect, rows: u32, progress: &Progress, mut work: impl FnMut(GridRect)) -> Result<(), Cancelled> {
    let numbers = area.min.y / rows..area.max.y.div_ceil(rows);
    progress.begin(numbers.len());
    for number in numbers {
        progress.check()?;
        work(GridRect::from_corner(uvec2(0, number * rows), uvec2(area.max.x, rows)).intersect(area));
        progress.advance(1)?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    const LARGE: GridRect = GridRect { min: uvec2(5, 70), max: uvec2(16_385, 1000) };

    #[test]
    fn bands_cover_the_area_once() {
        let mut bands = Vec::new();
        over_samples(LARGE, &Progress::default(), |band| bands.push(band)).unwrap();
        assert_eq!((bands[0].min, bands[7].max, bands.len()), (LARGE.min, LARGE.max, 8));
        assert!(bands.windows(2).all(|pair| pair[0].max.y == pair[1].min.y && pair[1].min.y % TILE == 0));
    }

    #[test]
    fn no_band_starts_after_a_cancel() {
        let progress = Progress::default();
        let mut started = 0;
        let result = over_samples(LARGE, &progress, |_| {
            started += 1;
            if started == 2 {
                progress.cancel();
            }
        });
        assert_eq!((result, started, progress.fraction()), (Err(Cancelled), 2, Some(0.25)));
    }
}
