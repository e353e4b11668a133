//! The textured strip along a road.

use std::sync::Arc;

use glam::{Vec2, Vec3Swizzles, vec2};

use super::alignment::RoadPlace;
use super::apron::LONGEST_GORE;
use super::centreline::RoadCentreline;
use super::drape::{Ribbons, ribbon_corner};
use crate::world::{ContentHash, GridRect, Picture, Submesh, Terrain, Vertex};

const CORNERS_ACROSS: usize = 5;
/// On a coarse grid, stretches are cut into quads about as long as the road is wide, but into no more than this.
const MAX_QUADS_PER_STRETCH: f32 = 16.0;

impl RoadCentreline {
    /// Between two distances along the road. `None` if none of that is on the terrain.
    pub(super) fn strip(&self, surface: &Terrain, texture: &Arc<Picture>, ends_m: [f32; 2]) -> Option<Submesh> {
        if ends_m[0] >= ends_m[1] {
            return None;
        }
        let repeat_m = self.repeat_m(texture);
        let alignment = &self.alignment;
        let mut gone_m = 0.0;
        let mut last_middle = None;
        let mut row = |place: RoadPlace| -> [Vertex; CORNERS_ACROSS] {
            let middle = self.stations[place.stretch].lerp(self.stations[place.stretch + 1], place.share);
            gone_m += last_middle.replace(middle).map_or(0.0, |last| middle.distance(last));
            let across = alignment.heading(place).perp() * 2.0 * alignment.half_width_m(place);
            std::array::from_fn(|step| {
                let u = step as f32 / (CORNERS_ACROSS - 1) as f32;
                let uv = vec2(u, -gone_m / repeat_m);
                ribbon_corner(surface, middle.xz() + across * (u - 0.5), self.deck_height(place), uv)
            })
        };
        let rows: Vec<_> = self.strip_places(surface, ends_m).into_iter().map(&mut row).collect();
        let mut ribbons = Ribbons::default();
        ribbons.add(&rows, surface);
        ribbons.draped(surface, texture)
    }

    /// A digest of the ground under its strip, its junctions and its bridges. They last for as long as this does.
    pub fn ground_digest(&self, surface: &Terrain) -> ContentHash {
        let alignment = &self.alignment;
        let under = |min: Vec2, max: Vec2, margin_m: f32| {
            let reach_m = margin_m + surface.spacing_m();
            GridRect::covering(min - reach_m, max + reach_m, surface.spacing_m(), surface.samples())
        };
        let stretches = alignment
            .stations
            .windows(2)
            .map(|ends| under(ends[0].xz.min(ends[1].xz), ends[0].xz.max(ends[1].xz), 1.0 + alignment.widest_half_m()));
        let junctions = self.junctions.iter().map(|junction| {
            let xz = alignment.xz(alignment.place_at(junction.along_m));
            under(xz, xz, (LONGEST_GORE + 2.0) * (alignment.widest_half_m() + junction.other.widest_half_m()))
        });
        let rects = stretches.chain(junctions).filter(|samples| !samples.is_empty());
        let digests: Vec<u64> =
            rects.map(|samples| ContentHash::of([bytemuck::cast_slice(&surface.read(samples))]).0).collect();
        ContentHash::of([bytemuck::cast_slice(&digests)])
    }

    /// The length of road that a texture covers once.
    pub(super) fn repeat_m(&self, texture: &Picture) -> f32 {
        self.settings.width * texture.size().y as f32 / texture.size().x as f32
    }

    fn strip_places(&self, surface: &Terrain, [from_m, to_m]: [f32; 2]) -> Vec<RoadPlace> {
        let alignment = &self.alignment;
        let [first, last] = [from_m, to_m].map(|along_m| alignment.place_where(along_m, |station| station.along_m));
        let mut places = vec![first];
        for stretch in first.stretch..=last.stretch {
            let [from, to] = [stretch, stretch + 1].map(|station| alignment.stations[station]);
            let is_seen = surface.contains(from.xz) || surface.contains(to.xz);
            let quads = ((to.along_m - from.along_m) / from.half_width_m / 2.0).ceil();
            let quads = quads.clamp(1.0, if is_seen { MAX_QUADS_PER_STRETCH } else { 1.0 });
            let within = (0..quads as u32).map(|quad| RoadPlace { stretch, share: quad as f32 / quads });
            let is_between = |place: &RoadPlace| {
                (stretch > first.stretch || place.share > first.share)
                    && (stretch < last.stretch || place.share < last.share)
            };
            places.extend(within.filter(is_between));
        }
        places.push(last);
        places
    }
}
