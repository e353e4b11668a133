//! Plants one square chunk of the map. Chunks are independent, so they run in parallel.

use std::ops::Range;

use glam::{UVec2, Vec2};

use super::LayerPlan;
use crate::edit::BrushRegion;
use crate::world::{GridRect, Layer, Pattern, Plant, PlantPosition, PlantRandomiser, PointIndex, Suitability, World};

/// When spacing rejects points, ranks up to this many times the density may replace them.
const REPLACEMENT_RANKS: usize = 12;
/// Replacements are tried in this many batches for each multiple of the density.
const REPLACEMENT_BATCHES: usize = 8;
/// How many plants get their attributes at once.
const ATTRIBUTE_BATCH: usize = 1024;
/// Cells that get more plants than this are given their room in advance.
const WELL_FILLED_CELL: usize = 64;

/// What is the same for every chunk of one dab or fill.
pub struct Scatter<'a> {
    pub world: &'a World,
    pub plan: &'a LayerPlan,
    pub region: &'a BrushRegion,
    /// The layer as it was before this dab or fill.
    pub standing: &'a Layer,
    pub pattern: Pattern,
    pub randomiser: &'a PlantRandomiser,
}

impl Scatter<'_> {
    /// The cells of `area` that change when `positions` are planted.
    pub fn planted_cells(&self, positions: &[PlantPosition], area: GridRect) -> Vec<(UVec2, Vec<Plant>)> {
        let cells = area.coarsened(PlantPosition::PER_CELL);
        // Room for a little over the mean spares a pass to count; what is left over is given back.
        let mean = positions.len() / cells.area();
        let room = if mean > WELL_FILLED_CELL { mean + mean / 8 } else { 0 };
        let mut added: Vec<Vec<Plant>> = (0..cells.area()).map(|_| Vec::with_capacity(room)).collect();
        for positions in positions.chunks(ATTRIBUTE_BATCH) {
            for (position, attributes) in
                positions.iter().zip(self.randomiser.attributes_for_each(&self.world.terrain, positions))
            {
                added[cells.index_of(position.cell())].push(Plant::new(*position, attributes));
            }
        }
        let changed = cells.coords().zip(added).filter(|(_, added)| !added.is_empty());
        changed.map(|(at, added)| (at, self.layer().plants.cell_merged_with(at, added))).collect()
    }

    /// Every point of `area` that the density, the brush and the rules ask for.
    pub fn wanted_positions(&self, area: GridRect) -> Vec<PlantPosition> {
        /// A chunk holds a little more or less than its share of the pattern.
        const SLACK: f32 = 1.02;
        let expected = self.plan.density * PlantPosition(area.max).local_m(area).element_product();
        let mut positions = Vec::with_capacity((expected * SLACK) as usize + 1);
        if *self.region == BrushRegion::Everywhere && self.plan.density_map.is_none() {
            self.pattern.visit(area, self.rank_range(), |_, position| positions.push(position));
        } else {
            self.pattern.visit(area, self.rank_range(), |rank, position| {
                if self.wants(rank, position) {
                    positions.push(position);
                }
            });
        }
        self.keep_allowed(&mut positions, area);
        positions
    }

    /// Drops the positions that are too near a plant, and replaces them from later ranks. With `within_m`, each
    /// replacement stays that near a dropped position, so that none lands on ground that is already full.
    pub fn space_out(&self, positions: &mut Vec<PlantPosition>, area: GridRect, within_m: Option<f32>) {
        let spacing_m = self.plan.rules.spacing;
        let extent_m = PlantPosition(area.max).local_m(area);
        let standing: Vec<PlantPosition> =
            self.layer().held_positions_in(area.grown(PlantPosition::units_in(spacing_m))).collect();
        let wanted = positions.len();
        let mut taken =
            PointIndex::new(Vec2::splat(-spacing_m), extent_m + spacing_m, spacing_m, standing.len() + wanted);
        for position in standing {
            taken.insert(position.local_m(area));
        }
        let mut take = |position: PlantPosition| {
            let is_free = !taken.any_near(position.local_m(area));
            if is_free {
                taken.insert(position.local_m(area));
            }
            is_free
        };

        let dropped: Vec<Vec2> =
            positions.extract_if(.., |position| !take(*position)).map(|position| position.local_m(area)).collect();
        let dropped = within_m.map(|within_m| PointIndex::of(Vec2::ZERO, extent_m, within_m, &dropped));
        let suitability = self.suitability(area);
        let may_replace = |position: PlantPosition| {
            // The position's complement gives a second random number, apart from the one that the rules use.
            1.0 - self.randomiser.rule_threshold(PlantPosition(!position.0)) <= self.coverage(position)
                && dropped.as_ref().is_none_or(|dropped| dropped.any_near(position.local_m(area)))
                && self.passes(position, self.plan.rule_share(suitability.at(position.xz())))
        };
        let first_spare = (self.ranks().ceil() as usize).min(Pattern::RANKS);
        let batch = first_spare.div_ceil(REPLACEMENT_BATCHES).max(1);
        let last_spare = (first_spare * REPLACEMENT_RANKS).min(Pattern::RANKS);
        for first in (first_spare..last_spare).step_by(batch) {
            if positions.len() >= wanted {
                break;
            }
            self.pattern.visit(area, first..(first + batch).min(last_spare), |_, position| {
                if positions.len() < wanted && may_replace(position) && take(position) {
                    positions.push(position);
                }
            });
        }
    }

    /// Keeps the positions, all within `area`, that the rules allow. It has no branches, since whether a rule allows the
    /// next position cannot be foreseen.
    pub fn keep_allowed(&self, positions: &mut Vec<PlantPosition>, area: GridRect) {
        let shares = self.rule_shares(positions, area);
        let is_soft = shares.iter().fold(false, |is_soft, &share| is_soft | (share > 0.0) & (share < 1.0));
        let mut kept = 0;
        for (index, share) in shares.into_iter().enumerate() {
            positions[kept] = positions[index];
            kept += usize::from(share > if is_soft { self.randomiser.rule_threshold(positions[index]) } else { 0.0 });
        }
        positions.truncate(kept);
    }

    /// The share of the density that the rules allow at each of `positions`, which lie within `area`.
    pub fn rule_shares(&self, positions: &[PlantPosition], area: GridRect) -> Vec<f32> {
        let mut shares = self.suitability(area).at_each(positions, area);
        if self.plan.density_map.is_some() {
            for share in &mut shares {
                *share = self.plan.rule_share(*share);
            }
        }
        shares
    }

    /// Whether a plant may stand on `position`, where the rules allow `share` of the density.
    #[inline]
    pub fn passes(&self, position: PlantPosition, share: f32) -> bool {
        share >= 1.0 || self.randomiser.rule_threshold(position) < share
    }

    /// Whether the density, under the brush or the density map, reaches this point's rank.
    #[inline]
    pub fn wants(&self, rank: usize, position: PlantPosition) -> bool {
        rank as i32 as f32 + 0.5 < self.ranks() * self.coverage(position)
    }

    #[inline]
    pub fn coverage(&self, position: PlantPosition) -> f32 {
        self.region.coverage(position.xz()) * self.plan.map_coverage(position.xz())
    }

    /// The ranks that make up the full density.
    pub fn rank_range(&self) -> Range<usize> {
        0..((self.ranks() - 0.5).ceil() as usize).min(Pattern::RANKS)
    }

    pub fn mean_spacing_m(&self) -> f32 {
        self.plan.density.sqrt().recip()
    }

    #[inline]
    fn ranks(&self) -> f32 {
        self.pattern.ranks_for(self.plan.density)
    }

    fn layer(&self) -> &Layer {
        &self.world.layers[self.plan.index]
    }

    fn suitability(&self, area: GridRect) -> Suitability<'_> {
        Suitability::in_box(
            self.world,
            self.layer(),
            &self.plan.rules,
            PlantPosition(area.min).xz(),
            PlantPosition(area.max).xz(),
        )
    }
}
