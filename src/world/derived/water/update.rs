//! Brings the water up to date, keeping every lake, river and tile whose inputs have not changed.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::{Arc, OnceLock};

use glam::{UVec2, Vec2};
use rayon::prelude::*;

use super::basin::{Basin, BasinSource};
use super::confluence::{self, Confluence, LevelChanges};
use super::course::RiverCourse;
use super::profile::RiverProfile;
use super::shores::Flooding;
use super::tile::{NO_WATER, TileWork};
use super::{Waters, basin_at};
use crate::world::derived::stale::StaleTiles;
use crate::world::{GridRect, Lake, Mask, River, RiverId, TILE, Terrain};

impl Waters {
    pub(in crate::world::derived) fn update(
        &mut self,
        ground: &Terrain,
        sea_level: Option<f32>,
        lakes: &[Lake],
        rivers: &[River],
    ) {
        if !self.ground.has_layout_of(ground) {
            *self = Self::none(ground);
        }
        let old = self.clone();
        self.ground = ground.clone();
        self.sea_level = sea_level;
        if lakes.is_empty() && rivers.is_empty() {
            *self = Self { sea_level, coast: old.coast.clone(), ..Self::none(ground) };
        } else {
            let mut stale = StaleTiles::none(ground.rect());
            stale.add_changes(ground.tiles(), old.ground.tiles(), 0);
            self.fill_lakes(lakes, &old, &mut stale);
            self.lay_rivers(rivers, &old, &mut stale);
            self.rework(&stale);
            self.trace_inland_shores(&old);
        }
        self.mark_coast(&old);
    }

    fn fill_lakes(&mut self, lakes: &[Lake], old: &Self, stale: &mut StaleTiles) {
        let ground = &self.ground;
        let changed: Vec<UVec2> = stale.tiles().collect();
        let basin = |lake: &Lake| {
            let source = BasinSource::new(lake, lakes, self.sea_level, ground);
            let kept = old.basin(lake.id).filter(|basin| basin.holds_for(&source, &changed, &old.ground, ground));
            kept.cloned().unwrap_or_else(|| Arc::new(Basin::new(lake.id, source, ground)))
        };
        self.basins = Arc::new(lakes.par_iter().map(basin).collect());
        for [one, other] in [[&*self, old], [old, &*self]] {
            for basin in one.basins() {
                let counterpart = other.basin(basin.lake);
                if counterpart.is_none_or(|counterpart| !Arc::ptr_eq(counterpart, basin)) {
                    basin.add_apart_from(counterpart.map(AsRef::as_ref), ground, stale);
                }
            }
        }
    }

    fn lay_rivers(&mut self, rivers: &[River], old: &Self, stale: &mut StaleTiles) {
        let ground = &self.ground;
        let has_same_sea = self.sea_level == old.sea_level;
        let still_level = |xz: Vec2| {
            let sea_level = self.sea_level.filter(|&level| level > ground.height_at(xz));
            basin_at(&self.basins, ground, xz).map(|basin| basin.level).or(sea_level)
        };
        let profile = |river: &River| match old.course(river.id) {
            Some(course) if has_same_sea && course.profile.settings == river.settings && !course.touches(stale) => {
                Arc::clone(&course.profile)
            }
            _ => Arc::new(RiverProfile::new(&river.settings, ground, self.sea_level, &still_level)),
        };
        let profiles: Vec<Arc<RiverProfile>> = rivers.par_iter().map(profile).collect();
        let kept = |(river, profile): (&River, &Arc<RiverProfile>)| {
            old.course(river.id).filter(|course| Arc::ptr_eq(&course.profile, profile))
        };
        let kept: Vec<Option<&Arc<RiverCourse>>> = rivers.iter().zip(&profiles).map(kept).collect();
        if kept.len() == old.courses.len() && kept.iter().all(Option::is_some) {
            return;
        }

        let mut confluences = BTreeMap::<[RiverId; 2], Vec<Confluence>>::new();
        let mut meetings = Vec::new();
        let pairs = (0..rivers.len()).flat_map(|one| (one + 1..rivers.len()).map(move |other| [one, other]));
        for [one, other] in pairs.filter(|&[one, other]| confluence::may_meet(&profiles[one], &profiles[other])) {
            let ids = [rivers[one].id, rivers[other].id];
            let known = old.confluences.get(&ids).filter(|_| kept[one].is_some() && kept[other].is_some()).cloned();
            let places = known.unwrap_or_else(|| confluence::confluences(&profiles[one], &profiles[other], ground));
            meetings.extend(places.iter().map(|&place| ([one, other], place)));
            confluences.insert(ids, places);
        }
        let course = |(index, changes): (usize, LevelChanges)| match kept[index] {
            Some(course) if course.changes == changes => Arc::clone(course),
            _ => Arc::new(RiverCourse::new(rivers[index].id, Arc::clone(&profiles[index]), changes, ground)),
        };
        self.courses = Arc::new(confluence::settle(&profiles, &meetings).into_iter().enumerate().map(course).collect());
        self.confluences = Arc::new(confluences);
        for [one, other] in [[&*self, old], [old, &*self]] {
            for course in one.courses() {
                let counterpart = other.course(course.river);
                if counterpart.is_none_or(|counterpart| !Arc::ptr_eq(counterpart, course)) {
                    course.add_apart_from(counterpart.filter(|_| has_same_sea).map(AsRef::as_ref), stale);
                }
            }
        }
    }

    fn rework(&mut self, stale: &StaleTiles) {
        let ground = &self.ground;
        let sea_level = self.sea_level.unwrap_or(NO_WATER);
        let work = TileWork { ground, sea_level, basins: &self.basins, courses: &self.courses };
        for (at, (water, bed)) in stale.rework(|at, _| work.work(at)) {
            if self.tiles.get(at).map(AsRef::as_ref) != water.as_ref() {
                self.tiles.set(at, water.map(Arc::new));
            }
            // A river can move too little to change the mask, so the old tile is never kept.
            self.cleared.set_tile(at, None);
            self.cleared.set_tile(at, bed.as_ref().map(|bed| *bed.cleared));
            for &id in bed.iter().flat_map(|bed| bed.paint.keys()) {
                self.paint.entry(id).or_insert_with(|| Mask::new(ground.samples()));
            }
            for (id, mask) in &mut self.paint {
                mask.set_tile(at, bed.as_ref().and_then(|bed| Some(**bed.paint.get(id)?)));
            }
            match bed {
                Some(bed) if self.surface.tiles().get(at).is_some_and(|old| old.heights() == bed.heights.heights()) => {
                }
                Some(bed) => self.surface.set_tile(at, bed.heights),
                None => self.surface.share_tile(at, ground),
            }
        }
        self.paint.retain(|_, mask| !mask.is_empty());
    }

    /// At once, so that a tile whose shoreline comes out the same disturbs nothing around it.
    fn trace_inland_shores(&mut self, old: &Self) {
        let changed = [self.tiles.changes(&old.tiles), self.surface.tiles().changes(old.surface.tiles())].concat();
        let water = Flooding { ground: &self.surface, level: &|sample| self.inland_level(sample) };
        let trace = |tile: UVec2| {
            let has_water = self.tiles.tiles_in(GridRect::from_corner(tile, UVec2::splat(2))).next().is_some();
            let line = has_water.then(|| water.trace(tile)).filter(|line| !line.is_empty());
            (tile, line.map(OnceLock::from))
        };
        let lines = with_quads_on(&changed).into_par_iter().map(trace).collect();
        self.inland_shores.replace(lines, &self.surface);
    }

    /// Only marks the tiles that the sea's level passes through, since few worlds ask how far the coast is.
    fn mark_coast(&mut self, old: &Self) {
        let surface = &self.surface;
        let changed = match self.sea_level {
            _ if self.sea_level != old.sea_level => surface.tiles().rect().coords().collect(),
            Some(_) => with_quads_on(&surface.tiles().changes(old.surface.tiles())),
            None => return,
        };
        let line = |tile: UVec2| {
            let heights = surface.range_in(GridRect::from_corner(tile * TILE, UVec2::splat(TILE + 1)));
            (tile, self.sea_level.filter(|&level| heights.min < level && level <= heights.max).map(|_| OnceLock::new()))
        };
        self.coast.replace(changed.into_iter().map(line).collect(), surface);
    }
}

/// The tiles that have a quad with a corner in one of `tiles`.
fn with_quads_on(tiles: &[UVec2]) -> Vec<UVec2> {
    let around =
        tiles.iter().flat_map(|&tile| GridRect { min: tile.saturating_sub(UVec2::ONE), max: tile + 1 }.coords());
    around.map(<[u32; 2]>::from).collect::<BTreeSet<_>>().into_iter().map(UVec2::from).collect()
}
