//! What roads do to the ground. All of it is derived, tile by tile, so moving a road restores what was there.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::stale::StaleTiles;
use crate::world::polyline::{Polyline, project_onto_segment};
use crate::world::random::smoothstep;
use crate::world::{GridRect, HeightTile, LayerId, Mask, MaskTile, Road, RoadSettings, TILE, Terrain};

/// The width of the cleared mask's edge. Half of it is more than a quad's diagonal.
const CLEARED_RAMP_SAMPLES: f32 = 3.0;

/// A road as it lies on the ground.
#[derive(Debug)]
pub struct RoadCentreline {
    pub settings: Arc<RoadSettings>,
    pub stations: Vec<Vec3>,
    /// The stations on the map.
    pub(in crate::world) centre_line: Polyline,
    /// For each terrain tile that the road affects, the stations at which its stretches there start.
    stretches: BTreeMap<[u32; 2], Vec<usize>>,
}

impl RoadCentreline {
    fn new(settings: &Arc<RoadSettings>, ground: &Terrain) -> Self {
        let stations = settings.course(ground);
        let centre_line = Polyline::new(stations.iter().map(|station| station.xz()).collect());
        let mut course = Self { settings: Arc::clone(settings), stations, centre_line, stretches: BTreeMap::new() };
        for index in 1..course.stations.len() {
            for tile in course.samples_near(index - 1, ground).coarsened(TILE).coords() {
                course.stretches.entry(tile.into()).or_default().push(index - 1);
            }
        }
        course
    }

    /// Whether `xz` is on the road.
    pub fn covers(&self, xz: Vec2) -> bool {
        self.centre_line.is_near(xz, self.settings.width / 2.0)
    }

    /// Plants are hidden this far from its middle.
    fn cleared_m(&self) -> f32 {
        self.settings.width / 2.0 + self.settings.clearance
    }

    /// The road is level this far from its middle: a sample further than its edge, so that the edge is level too.
    fn level_m(&self, ground: &Terrain) -> f32 {
        self.settings.width / 2.0 + ground.spacing_m() * 0.7
    }

    fn samples_near(&self, stretch: usize, ground: &Terrain) -> GridRect {
        let reach_m =
            self.level_m(ground) + self.settings.fade_off.max(self.settings.clearance) + 2.0 * ground.spacing_m();
        let a = self.stations[stretch].xz();
        let b = self.stations[stretch + 1].xz();
        GridRect::covering(a.min(b) - reach_m, a.max(b) + reach_m, ground.spacing_m(), ground.samples())
    }

    /// The tiles in which the two do not have the very same stretches.
    fn tiles_apart<'a>(&'a self, other: Option<&'a Self>) -> impl Iterator<Item = [u32; 2]> {
        let shape = |course: &'a Self, tile: &[u32; 2]| {
            course.stretches.get(tile).into_iter().flatten().map(|&index| &course.stations[index..index + 2])
        };
        let alike = other.filter(|other| {
            RoadSettings { points: Vec::new(), ..(*other.settings).clone() }
                == RoadSettings { points: Vec::new(), ..(*self.settings).clone() }
        });
        self.stretches
            .keys()
            .filter(move |tile| alike.is_none_or(|other| !shape(self, tile).eq(shape(other, tile))))
            .copied()
    }
}

#[derive(Debug, Clone)]
pub struct RoadEffects {
    /// The graded ground that all this was derived from.
    ground: Terrain,
    courses: Vec<Arc<RoadCentreline>>,
    cleared: Mask,
    paint: BTreeMap<LayerId, Mask>,
}

struct RoadTile {
    heights: HeightTile,
    cleared: Box<MaskTile>,
    paint: BTreeMap<LayerId, Box<MaskTile>>,
}

impl RoadEffects {
    pub fn none(ground: &Terrain) -> Self {
        Self {
            ground: ground.clone(),
            courses: Vec::new(),
            cleared: Mask::new(ground.samples()),
            paint: BTreeMap::new(),
        }
    }

    /// One for each of the world's roads, in order.
    pub fn courses(&self) -> &[Arc<RoadCentreline>] {
        &self.courses
    }

    /// A blurred picture of where plants are hidden. It is above 0 at every corner of a quad in which one may be,
    /// and a tile gets a new identity whenever [`Self::clears`] may have changed there.
    pub fn cleared(&self) -> &Mask {
        &self.cleared
    }

    /// Whether a road hides the plants at `xz`, however narrow the road is beside the terrain's spacing.
    #[inline]
    pub fn clears(&self, xz: Vec2) -> bool {
        self.cleared.get(self.ground.quad_at(xz)) > 0.0
            && self.courses.iter().any(|course| course.centre_line.is_near(xz, course.cleared_m()))
    }

    pub fn paint(&self) -> impl Iterator<Item = (LayerId, &Mask)> {
        self.paint.iter().map(|(&id, mask)| (id, mask))
    }

    /// Brings `surface`, and all of this, up to date with the graded ground and the roads.
    pub(super) fn update(&mut self, surface: &mut Terrain, ground: &Terrain, roads: &[Road]) {
        if !self.ground.has_layout_of(ground) || roads.is_empty() {
            *self = Self::none(ground);
            *surface = ground.clone();
        }
        let mut stale = StaleTiles::none(ground.rect());
        stale.add_changes(ground.tiles(), self.ground.tiles(), 0);
        let course = |(index, road): (usize, &Road)| match self.courses.get(index) {
            Some(old)
                if old.settings == road.settings && !old.stretches.keys().any(|&tile| stale.contains(tile.into())) =>
            {
                Arc::clone(old)
            }
            _ => Arc::new(RoadCentreline::new(&road.settings, ground)),
        };
        let courses: Vec<Arc<RoadCentreline>> = roads.iter().enumerate().map(course).collect();
        for index in 0..courses.len().max(self.courses.len()) {
            let old = self.courses.get(index);
            let new = courses.get(index);
            if old.map(Arc::as_ptr) != new.map(Arc::as_ptr) {
                let left = old.iter().flat_map(|old| old.tiles_apart(new.map(AsRef::as_ref)));
                let entered = new.iter().flat_map(|new| new.tiles_apart(old.map(AsRef::as_ref)));
                for tile in left.chain(entered) {
                    stale.add_tile(tile.into());
                }
            }
        }
        self.ground = ground.clone();
        self.courses = courses;

        for (at, worked) in stale.rework(|at, _| self.work(at)) {
            // A road can move too little to change the mask, so the old tile is never kept.
            self.cleared.set_tile(at, None);
            self.cleared.set_tile(at, worked.as_ref().map(|worked| *worked.cleared));
            for &id in worked.iter().flat_map(|worked| worked.paint.keys()) {
                self.paint.entry(id).or_insert_with(|| Mask::new(ground.samples()));
            }
            for (id, mask) in self.paint.iter_mut() {
                mask.set_tile(at, worked.as_ref().and_then(|worked| Some(**worked.paint.get(id)?)))
            }
            match worked {
                Some(worked) => surface.set_tile(at, worked.heights),
                None => surface.share_tile(at, ground),
            }
        }
    }

    /// `None` if no road comes near the tile.
    fn work(&self, at: UVec2) -> Option<RoadTile> {
        let ground = &self.ground;
        let rect = self.ground.tile_rect(at);
        let mut courses =
            self.courses.iter().filter_map(|course| Some((course, course.stretches.get(&at.to_array())?))).peekable();
        courses.peek()?;
        let mut heights = ground.read(rect);
        let mut cleared = Box::new([0; _]);
        let mut paint = BTreeMap::<LayerId, Box<MaskTile>>::new();
        for (course, stretches) in courses {
            let settings = &course.settings;
            let spacing_m = ground.spacing_m();
            // For each sample: its distance from the road, and the road's heights near it, weighted by nearness.
            let mut near = vec![(f32::MAX, Vec2::ZERO); rect.area()];
            for &stretch in stretches {
                let a = course.stations[stretch];
                let b = course.stations[stretch + 1];
                for sample in course.samples_near(stretch, ground).intersect(rect).coords() {
                    let xz = sample.as_vec2() * spacing_m;
                    let closest = a.lerp(b, project_onto_segment(xz, a.xz(), b.xz()));
                    let distance = closest.xz().distance(xz);
                    let (least, sum) = &mut near[rect.index_of(sample)];
                    // A blend, and not just the nearest, leaves no step between the legs of a hairpin.
                    *sum += Vec2::new(closest.y, 1.0) * (distance / settings.width + 0.3).powi(-8);
                    *least = least.min(distance);
                }
            }
            for (sample, (distance, sum)) in rect.coords().zip(near).filter(|(_, near)| near.0 < f32::MAX) {
                if sum.y > 0.0 {
                    let height = &mut heights[rect.index_of(sample)];
                    *height += (sum.x / sum.y - *height)
                        * smoothstep(1.0 - (distance - course.level_m(ground)) / settings.fade_off.max(1e-3));
                }
                let ramp = |edge_m: f32, width_m: f32| Mask::level_of(0.5 + (edge_m - distance) / width_m);
                let raise = |level: &mut u16, to: u16| *level = (*level).max(to);
                raise(&mut cleared[Mask::index(sample)], ramp(course.cleared_m(), CLEARED_RAMP_SAMPLES * spacing_m));
                if let Some(layer) = settings.ground {
                    raise(
                        &mut paint.entry(layer).or_insert_with(|| Box::new([0; _]))[Mask::index(sample)],
                        ramp(settings.width / 2.0, 2.0 * spacing_m),
                    );
                }
            }
        }
        Some(RoadTile { heights: HeightTile::new(rect.size().x, heights), cleared, paint })
    }
}
