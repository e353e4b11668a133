//! Tops up one square of the map to a density. Squares are independent, so they run in parallel.

use glam::{UVec2, Vec2};

use super::pattern::Pattern;
use crate::edit::Region;
use crate::edit::variation::Dice;
use crate::world::{GridRect, Layer, Plant, PointIndex, Rules, Spot, Suitability, World};

/// How far a plant that is off the pattern may stand in for a point of it, in mean spacings.
const STAND_IN_REACH: f32 = 1.5;
/// When spacing rejects points, ranks up to this many times the density may replace them.
const REPLACEMENT_RANKS: usize = 12;

/// What is the same for every patch of one dab or fill.
pub struct Sowing<'a> {
    pub region: &'a Region,
    pub rules: &'a Rules,
    pub density: f32,
    pub pattern: Pattern,
    pub dice: Dice,
}

/// A [`Sowing`] within one patch.
struct Patch<'a> {
    sowing: &'a Sowing<'a>,
    layer: &'a Layer,
    area: GridRect,
    suitability: Suitability<'a>,
    ranks: f32,
}

impl Sowing<'_> {
    /// The cells that change when `area`, which lies within one patch, is topped up.
    pub fn sow(&self, world: &World, layer: &Layer, area: GridRect) -> Vec<(UVec2, Vec<Plant>)> {
        let suitability = Suitability::in_box(world, layer, self.rules, Spot(area.min).map(), Spot(area.max).map());
        let patch = Patch { sowing: self, layer, area, suitability, ranks: self.pattern.ranks_for(self.density) };
        let spots = patch.new_spots();

        let cells = area.coarsened(1 << 16);
        let mut added: Vec<Vec<Plant>> = vec![Vec::new(); cells.area()];
        // Room for a little over the mean spares a pass to count; what is left over is given back.
        let room = if spots.len() > 64 * cells.area() { spots.len() / cells.area() * 9 / 8 } else { 0 };
        added.iter_mut().for_each(|cell| cell.reserve(room));
        for spots in spots.chunks(1024) {
            for (spot, attributes) in spots.iter().zip(self.dice.roll_each(&world.terrain, spots)) {
                added[cells.index_of(spot.cell())].push(Plant::new(*spot, attributes));
            }
        }
        let changed = cells.coords().zip(added).filter(|(_, added)| !added.is_empty());
        changed.map(|(at, added)| (at, layer.plants.cell_merged_with(at, added))).collect()
    }
}

impl Patch<'_> {
    fn new_spots(&self) -> Vec<Spot> {
        let Sowing { region, rules, pattern, density, .. } = self.sowing;
        let expected = density * self.extent().element_product();
        let mut spots = Vec::with_capacity((expected * 1.02) as usize + 16);
        pattern.visit(self.area, 0..self.rank_count(), |rank, spot| {
            let coverage = if matches!(region, Region::Everywhere) { 1.0 } else { region.coverage(spot.map()) };
            if rank as i32 as f32 + 0.5 < self.ranks * coverage {
                spots.push(spot);
            }
        });
        self.keep_allowed(&mut spots);
        if spots.is_empty() {
            return spots;
        }

        let standing = self.plants_within(0.0).filter(|spot| region.coverage(spot.map()) > 0.0);
        let standing: Vec<Vec2> = standing.map(|spot| self.local(spot)).collect();
        let missing = spots.len().saturating_sub(standing.len());
        // First each plant cancels the very point it grew from; the rest cancel the nearest one left.
        let strays = self.cancel_nearest(&mut spots, standing, 0.5 / Spot::PER_METRE);
        self.cancel_nearest(&mut spots, strays, STAND_IN_REACH / density.sqrt());
        if rules.spacing > 0.0 {
            self.space_out(&mut spots, missing);
        }
        spots
    }

    /// Lets each of `plants` cancel one spot within `reach_m`. Returns the plants that found none.
    fn cancel_nearest(&self, spots: &mut Vec<Spot>, mut plants: Vec<Vec2>, reach_m: f32) -> Vec<Vec2> {
        if plants.is_empty() || spots.is_empty() {
            return plants;
        }
        let mut index = PointIndex::new(Vec2::ZERO, self.extent(), reach_m, spots.len());
        spots.iter().for_each(|&spot| index.insert(self.local(spot)));
        let (mut cancelled, mut left) = (vec![false; spots.len()], spots.len());
        plants.retain(|&plant| {
            let mut nearest: Option<(usize, f32)> = None;
            if left > 0 {
                index.search(plant, |number, distance| {
                    if !cancelled[number] && nearest.is_none_or(|(_, least)| distance < least) {
                        nearest = Some((number, distance));
                    }
                    false
                });
            }
            nearest.inspect(|&(number, _)| (cancelled[number], left) = (true, left - 1)).is_none()
        });
        let mut cancelled = cancelled.into_iter();
        spots.retain(|_| cancelled.next() == Some(false));
        plants
    }

    /// Drops the spots that are too near a plant, then makes up to `wanted` from later ranks.
    fn space_out(&self, spots: &mut Vec<Spot>, wanted: usize) {
        let Sowing { region, rules, pattern, dice, .. } = self.sowing;
        let standing: Vec<Vec2> = self.plants_within(rules.spacing).map(|spot| self.local(spot)).collect();
        let margin = Vec2::splat(rules.spacing);
        let mut taken = PointIndex::new(-margin, self.extent() + margin, rules.spacing, standing.len() + spots.len());
        standing.into_iter().for_each(|plant| taken.insert(plant));
        let mut take = |spot: Spot| {
            let free = !taken.any_near(self.local(spot));
            if free {
                taken.insert(self.local(spot));
            }
            free
        };

        spots.retain(|&spot| take(spot));
        let step = self.rank_count().div_ceil(8).max(1);
        let last = (self.rank_count() * REPLACEMENT_RANKS).min(Pattern::RANKS);
        for first in (self.rank_count()..last).step_by(step) {
            if spots.len() >= wanted {
                break;
            }
            pattern.visit(self.area, first..(first + step).min(last), |_, spot| {
                let covered = || 1.0 - dice.hardiness(Spot(!spot.0)) <= region.coverage(spot.map());
                if spots.len() < wanted && covered() && self.allows(spot) && take(spot) {
                    spots.push(spot);
                }
            });
        }
    }

    /// Without branches, since whether a rule allows the next spot cannot be foreseen.
    fn keep_allowed(&self, spots: &mut Vec<Spot>) {
        let (shares, mut kept) = (self.suitability.at_each(spots, self.area), 0);
        let is_soft = shares.iter().fold(false, |is_soft, &share| is_soft | (share > 0.0) & (share < 1.0));
        for (index, share) in shares.into_iter().enumerate() {
            spots[kept] = spots[index];
            kept += usize::from(share > if is_soft { self.sowing.dice.hardiness(spots[index]) } else { 0.0 });
        }
        spots.truncate(kept);
    }

    #[inline]
    fn allows(&self, spot: Spot) -> bool {
        let share = self.suitability.at(spot.map());
        share >= 1.0 || self.sowing.dice.hardiness(spot) < share
    }

    fn rank_count(&self) -> usize {
        (self.ranks.ceil() as usize).min(Pattern::RANKS)
    }

    /// The layer's plants in the patch, and up to `margin_m` beyond it.
    fn plants_within(&self, margin_m: f32) -> impl Iterator<Item = Spot> {
        let area = self.area.grown((margin_m * Spot::PER_METRE).ceil() as u32);
        self.layer
            .plants
            .in_cells(area.coarsened(1 << 16))
            .map(|(spot, _)| spot)
            .filter(move |spot| area.contains(spot.0))
    }

    /// Metres from the patch's corner, which stay exact however far that is from the origin.
    #[inline]
    fn local(&self, spot: Spot) -> Vec2 {
        (spot.0.as_ivec2() - self.area.min.as_ivec2()).as_vec2() / Spot::PER_METRE
    }

    fn extent(&self) -> Vec2 {
        self.local(Spot(self.area.max))
    }
}
