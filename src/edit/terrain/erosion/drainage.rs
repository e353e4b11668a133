//! Where water goes. Each sample drains to one neighbour, and the terrain's edge drains away.
//!
//! Pits are routed out over their lowest passes with a minimum spanning tree of the basins, after Cordonnier,
//! Bovy and Braun (2019). The order of the samples is Braun and Willett's (2013), found by counting donors.

use foldhash::HashMap;
use glam::{UVec2, uvec2};
use rayon::prelude::*;

use crate::edit::{EditError, memory};
use crate::progress::{Cancelled, Progress};
use crate::world::ScalarField;
use crate::world::random::hash_at;

/// The eight neighbours, as steps along X and Z.
pub const NEIGHBOURS: [(i32, i32); 8] = [(1, 0), (0, 1), (1, 1), (-1, 1), (-1, 0), (0, -1), (-1, -1), (1, -1)];
const SEA: u32 = 0;
/// The measured peak of memory for finding the way out of a pit. On flat ground every sample is one.
const BYTES_PER_PIT: u64 = 125;
/// How many samples a loop on one thread passes between two looks for a cancel.
pub const SAMPLES_PER_CHECK: usize = 1 << 16;

/// The distance to a neighbour, in samples.
#[inline]
pub fn length((x, z): (i32, i32)) -> f32 {
    if x == 0 || z == 0 { 1.0 } else { std::f32::consts::SQRT_2 }
}

/// Samples are numbered row by row. It is kept from step to step, for its memory.
#[derive(Default)]
pub struct Drainage {
    size: UVec2,
    /// The sample that each drains to; at the edge, itself.
    pub receivers: Vec<u32>,
    /// Every sample, each before its receiver.
    pub order: Vec<u32>,
    /// How many samples drain through each.
    pub area: Vec<f32>,
    donors: Vec<u8>,
    basins: Vec<u32>,
    /// The most pits that memory was found to have room for.
    checked_pits: u32,
}

/// The lowest crossing between two basins.
#[derive(Clone, Copy)]
struct Saddle {
    height: f32,
    samples: [u32; 2],
}

impl Drainage {
    /// `seed` jitters the choice among the downhill neighbours. Without that, water would run in straight lines
    /// along the grid's eight directions.
    pub fn route(&mut self, heights: &ScalarField, seed: u64, progress: &Progress) -> Result<(), EditError> {
        self.size = heights.size;
        self.choose_receivers(heights, seed, progress)?;
        self.sort(progress)?;
        if self.connect_pits(heights, progress)? {
            self.sort(progress)?;
        }
        Ok(())
    }

    /// The distance from a sample to its receiver, in samples.
    #[inline]
    pub fn run(&self, sample: usize) -> f32 {
        let step = self.receivers[sample].abs_diff(sample as u32);
        if step == 1 || step == self.size.x { 1.0 } else { std::f32::consts::SQRT_2 }
    }

    fn is_edge(&self, sample: u32) -> bool {
        let at = uvec2(sample % self.size.x, sample / self.size.x);
        at.min_element() == 0 || at.cmpeq(self.size - 1).any()
    }

    fn choose_receivers(&mut self, heights: &ScalarField, seed: u64, progress: &Progress) -> Result<(), Cancelled> {
        let width = self.size.x as usize;
        let last_row = self.size.y as usize - 1;
        self.receivers.resize(heights.values.len(), 0);
        self.receivers.par_chunks_exact_mut(width).enumerate().with_min_len(16).try_for_each(|(z, row)| {
            for (receiver, own) in row.iter_mut().zip(z * width..) {
                *receiver = own as u32;
            }
            if z == 0 || z == last_row {
                return Ok(());
            }
            let around = &heights.values[(z - 1) * width..][..3 * width];
            for x in 1..width - 1 {
                let height = around[width + x];
                let jitter = hash_at(seed, uvec2(x as u32, z as u32)).to_le_bytes();
                let mut steepest = 0.0;
                let mut chosen = 0;
                for (&step, jitter) in NEIGHBOURS.iter().zip(jitter) {
                    let offset = step.1 * width as i32 + step.0;
                    let fall = (height - around[(width + x).wrapping_add_signed(offset as isize)])
                        * ((f32::from(jitter) + 150.0) / length(step));
                    (steepest, chosen) = if fall > steepest { (fall, offset) } else { (steepest, chosen) };
                }
                row[x] = row[x].wrapping_add_signed(chosen);
            }
            progress.check()
        })
    }

    /// Follows the water down from each spring, until it meets a sample that is still waiting for another donor.
    fn sort(&mut self, progress: &Progress) -> Result<(), Cancelled> {
        const LISTED: u8 = u8::MAX;
        let Self { receivers, order, area, donors, .. } = self;
        donors.clear();
        donors.resize(receivers.len(), 0);
        area.clear();
        area.resize(receivers.len(), 1.0);
        order.clear();
        order.reserve_exact(receivers.len());
        for (sample, &receiver) in receivers.iter().enumerate() {
            donors[receiver as usize] += u8::from(receiver as usize != sample);
        }
        for mut sample in 0..receivers.len() {
            if sample % SAMPLES_PER_CHECK == 0 {
                progress.check()?;
            }
            while donors[sample] == 0 {
                donors[sample] = LISTED;
                order.push(sample as u32);
                let receiver = receivers[sample] as usize;
                if receiver != sample {
                    area[receiver] += area[sample];
                    donors[receiver] -= 1;
                    sample = receiver;
                }
            }
        }
        Ok(())
    }

    /// Gives each pit a way out. Returns whether there were any.
    fn connect_pits(&mut self, heights: &ScalarField, progress: &Progress) -> Result<bool, EditError> {
        self.basins.resize(self.receivers.len(), SEA);
        let mut count = 1;
        for batch in self.order.rchunks(SAMPLES_PER_CHECK) {
            progress.check()?;
            for &sample in batch.iter().rev() {
                let receiver = self.receivers[sample as usize];
                self.basins[sample as usize] = match receiver == sample {
                    false => self.basins[receiver as usize],
                    true if self.is_edge(sample) => SEA,
                    true => {
                        count += 1;
                        count - 1
                    }
                };
            }
        }

        if count > self.checked_pits {
            memory::check_fits("draining ground this flat or pitted", u64::from(count) * BYTES_PER_PIT)?;
            self.checked_pits = count;
        }
        let mut joined: Vec<u32> = (0..count).collect();
        let mut links: Vec<Vec<[u32; 2]>> = vec![Vec::new(); count as usize];
        for Saddle { samples: [a, b], .. } in self.passes(heights, progress)? {
            progress.check()?;
            let basin_a = self.basins[a as usize];
            let basin_b = self.basins[b as usize];
            let root_a = root(&mut joined, basin_a);
            let root_b = root(&mut joined, basin_b);
            if root_a != root_b {
                joined[root_a.max(root_b) as usize] = root_a.min(root_b);
                links[basin_a as usize].push([a, b]);
                links[basin_b as usize].push([b, a]);
            }
        }

        // From the sea inland: in each basin, the way from its pass down to its pit is turned round.
        let mut pending = vec![(SEA, SEA)];
        while let Some((basin, downstream)) = pending.pop() {
            progress.check()?;
            for &[outside, inside] in
                links[basin as usize].iter().filter(|link| basin == SEA || self.basins[link[1] as usize] != downstream)
            {
                let mut below = outside;
                let mut sample = inside;
                while below != sample {
                    let next = std::mem::replace(&mut self.receivers[sample as usize], below);
                    below = sample;
                    sample = next;
                }
                pending.push((self.basins[inside as usize], basin));
            }
        }
        Ok(count > 1)
    }

    /// Lowest first.
    fn passes(&self, heights: &ScalarField, progress: &Progress) -> Result<Vec<Saddle>, Cancelled> {
        const BAND: usize = 64;
        let width = self.size.x as usize;
        let rows = self.size.y as usize - 1;
        let band = |first: usize| {
            let mut lowest: HashMap<(u32, u32), Saddle> = HashMap::default();
            for sample in (first..(first + BAND).min(rows)).flat_map(|z| z * width..(z + 1) * width - 1) {
                for other in [sample + 1, sample + width] {
                    let a = self.basins[sample];
                    let b = self.basins[other];
                    if a != b {
                        let pass = Saddle {
                            height: heights.values[sample].max(heights.values[other]),
                            samples: [sample as u32, other as u32],
                        };
                        let known = lowest.entry((a.min(b), a.max(b))).or_insert(pass);
                        *known = if pass.height < known.height { pass } else { *known };
                    }
                }
            }
            lowest.into_values()
        };
        let mut passes: Vec<Saddle> =
            (0..rows).into_par_iter().step_by(BAND).filter(|_| progress.check().is_ok()).flat_map_iter(band).collect();
        progress.check()?;
        passes.par_sort_unstable_by(|a, b| a.height.total_cmp(&b.height).then(a.samples.cmp(&b.samples)));
        Ok(passes)
    }
}

fn root(joined: &mut [u32], mut basin: u32) -> u32 {
    while joined[basin as usize] != basin {
        joined[basin as usize] = joined[joined[basin as usize] as usize];
        basin = joined[basin as usize];
    }
    basin
}
