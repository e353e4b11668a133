//! What the roads in one tile do to its heights, its paint and its plants.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2};

use super::nearness::{Nearness, survey};
use crate::world::random::smoothstep;
use crate::world::{BlockSet, GridRect, LayerId, Mask, MaskTile, RoadCentreline, RoadSite};

/// The width of the cleared mask's edge. Half of it is more than a quad's diagonal.
const CLEARED_RAMP_SAMPLES: f32 = 3.0;
const PAINT_RAMP_SAMPLES: f32 = 2.0;
/// Where banks overlap, a road's own surface counts for the reciprocal of this.
const LEAST_BANK_SHARE: f32 = 1e-3;
/// Under the end of a bridge, the embankment falls away over this distance.
const EMBANKMENT_END_M: f32 = 2.5;

pub struct RoadTile {
    pub heights: Vec<f32>,
    pub cleared: Box<MaskTile>,
    pub paint: BTreeMap<LayerId, Box<MaskTile>>,
}

/// What all the roads ask of one sample.
#[derive(Clone, Copy, Default)]
struct Earthwork {
    /// The rise to each road's height, and 1, weighted by how near it is to the road's own surface.
    rises: Vec2,
    /// The greatest share of its rise that any road asks for.
    share: f32,
}

impl RoadTile {
    /// Works out the `stale` blocks again.
    pub fn rework(&mut self, tile: UVec2, stale: BlockSet, roads: &[&Arc<RoadCentreline>], site: RoadSite) {
        let rect = site.ground.tile_rect(tile);
        let ground = site.ground.read(rect);
        let reaches: Vec<BlockSet> =
            roads.iter().map(|road| road.alignment.reach.tiles[&tile.to_array()].blocks).collect();
        for (one, block) in stale.blocks(tile).map(|(one, block)| (one, block.intersect(rect))) {
            for mask in self.paint.values_mut().chain([&mut self.cleared]) {
                for sample in block.coords() {
                    mask[Mask::index(sample)] = 0;
                }
            }
            let mut works = vec![Earthwork::default(); block.area()];
            for (road, _) in roads.iter().zip(&reaches).filter(|(_, reach)| reach.meets(one) && !block.is_empty()) {
                let near = survey(road, tile, block, site.ground.spacing_m());
                self.mark(road, block, &near, site.ground.spacing_m());
                for ((sample, near), work) in block.coords().zip(near).zip(&mut works) {
                    if let Some(near) = near.filter(|near| near.height.is_finite()) {
                        work.add(road, near, sample, ground[rect.index_of(sample)], site);
                    }
                }
            }
            for (sample, work) in block.coords().zip(works) {
                let rise_m = if work.share > 0.0 { work.rises.x / work.rises.y * work.share } else { 0.0 };
                self.heights[rect.index_of(sample)] = ground[rect.index_of(sample)] + rise_m;
            }
        }
    }

    /// Adds a road's clearing and paint.
    fn mark(&mut self, road: &RoadCentreline, block: GridRect, near: &[Option<Nearness>], spacing_m: f32) {
        let mut paint = road.settings.ground.map(|layer| self.paint.entry(layer).or_insert_with(|| Box::new([0; _])));
        for (sample, near) in block.coords().zip(near).filter_map(|(sample, near)| Some((sample, (*near)?))) {
            let ramp = |margin_m: f32, samples: f32| 0.5 + (margin_m - near.past_edge_m) / (samples * spacing_m);
            let raise = |level: &mut u16, share: f32| *level = (*level).max(Mask::level_of(share));
            raise(&mut self.cleared[Mask::index(sample)], ramp(road.settings.clearance, CLEARED_RAMP_SAMPLES));
            if let Some(paint) = &mut paint {
                let share = ramp(0.0, PAINT_RAMP_SAMPLES).min(embankment_share(near, spacing_m));
                raise(&mut paint[Mask::index(sample)], share);
            }
        }
    }
}

impl Earthwork {
    fn add(&mut self, road: &RoadCentreline, near: Nearness, sample: UVec2, ground: f32, site: RoadSite) {
        let spacing_m = site.ground.spacing_m();
        let past_shoulder_m = near.past_edge_m - road.alignment.shoulder_m();
        let mut share = smoothstep(1.0 - past_shoulder_m / road.settings.fade_off.max(1e-3));
        let mut rise_m = near.height - ground;
        if past_shoulder_m > 0.0 && rise_m < 0.0 {
            rise_m = rise_m.max(site.held_level(sample, ground) - ground);
        }
        if share > 0.0 && rise_m > 0.0 {
            let carries_road = past_shoulder_m <= 0.0 && near.overhang_m == 0.0;
            let would_dam =
                !carries_road && site.water_at(sample.as_vec2() * spacing_m, road.settings.bridges).is_some();
            share *= if would_dam { 0.0 } else { embankment_share(near, spacing_m) };
        }
        self.rises += Vec2::new(rise_m, 1.0) * (share / (1.0 - share + LEAST_BANK_SHARE));
        self.share = self.share.max(share);
    }
}

/// 1 on land and for a quad under a bridge's end, and 0 further out.
fn embankment_share(near: Nearness, spacing_m: f32) -> f32 {
    smoothstep(1.0 - (near.overhang_m - spacing_m) / EMBANKMENT_END_M)
}
