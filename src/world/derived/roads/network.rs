//! All the roads and their junctions, kept up to date at a cost that follows the roads that changed.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::sync::Arc;

use glam::{UVec2, Vec2};
use rayon::prelude::*;

use crate::world::{Grid, GridRect, Junction, Road, RoadAlignment, RoadCentreline, RoadId, RoadSite, TILE, Terrain};

/// A road before and after an update. It is absent on one side if it was added or deleted.
pub type CourseChange = [Option<Arc<RoadCentreline>>; 2];

/// The alignments that an update replaces. `None` is a road that has gone.
type Realigned = BTreeMap<RoadId, Option<Arc<RoadAlignment>>>;

#[derive(Debug, Clone)]
pub struct RoadNetwork {
    /// One for each of the world's roads, in order.
    pub courses: Arc<Vec<Arc<RoadCentreline>>>,
    /// The roads that reach each terrain tile, by id.
    by_tile: Grid<Vec<RoadId>>,
}

/// The junctions of the roads that an update has touched so far.
struct JunctionDraft<'a> {
    old: &'a RoadNetwork,
    realigned: &'a Realigned,
    lists: BTreeMap<RoadId, Vec<Junction>>,
}

impl RoadNetwork {
    pub fn none(ground: &Terrain) -> Self {
        Self { courses: Arc::default(), by_tile: Grid::new(ground.tiles().size()) }
    }

    pub fn course(&self, id: RoadId) -> Option<&Arc<RoadCentreline>> {
        // Roads are in the order of their ids, unless a file has them otherwise.
        let sorted = self.courses.binary_search_by_key(&id, |course| course.alignment.id).ok();
        sorted
            .map(|index| &self.courses[index])
            .or_else(|| self.courses.iter().find(|course| course.alignment.id == id))
    }

    pub fn in_tile(&self, tile: UVec2) -> impl Iterator<Item = &Arc<RoadCentreline>> {
        self.by_tile.get(tile).into_iter().flat_map(|ids| ids.iter()).filter_map(|&id| self.course(id))
    }

    /// Each road that reaches a tile under a box of the map, once.
    pub fn around(
        &self,
        min: Vec2,
        max: Vec2,
        ground: &Terrain,
    ) -> impl Iterator<Item = &Arc<RoadCentreline>> + use<'_> {
        let tiles = GridRect { min: ground.quad_at(min), max: ground.quad_at(max) + 2 }.coarsened(TILE);
        let ids: BTreeSet<RoadId> = self.by_tile.tiles_in(tiles).flat_map(|(_, ids)| ids.iter().copied()).collect();
        ids.into_iter().filter_map(|id| self.course(id))
    }

    /// `changed_tiles` are those in which the site is not what it was.
    pub fn update(&mut self, roads: &[Road], site: RoadSite, changed_tiles: &[UVec2]) -> Vec<CourseChange> {
        let realigned = self.realign(roads, site, changed_tiles);
        if realigned.is_empty() {
            return Vec::new();
        }
        self.index(&realigned);
        let mut draft = JunctionDraft { old: self, realigned: &realigned, lists: BTreeMap::new() };
        draft.rejoin();
        draft.level();
        let laid = draft.finish();

        let gone = realigned.iter().filter(|(_, alignment)| alignment.is_none()).map(|(&id, _)| id);
        let changes =
            laid.keys().copied().chain(gone).map(|id| [self.course(id).cloned(), laid.get(&id).cloned()]).collect();
        let course =
            |(index, road): (usize, &Road)| laid.get(&road.id).or_else(|| self.course_of(index, road)).cloned();
        self.courses = Arc::new(roads.iter().enumerate().filter_map(course).collect());
        changes
    }

    /// Quickest for a road that has kept its place.
    fn course_of(&self, index: usize, road: &Road) -> Option<&Arc<RoadCentreline>> {
        self.courses.get(index).filter(|course| course.alignment.id == road.id).or_else(|| self.course(road.id))
    }

    fn realign(&self, roads: &[Road], site: RoadSite, changed_tiles: &[UVec2]) -> Realigned {
        let on_changed_ground: BTreeSet<RoadId> = changed_tiles
            .iter()
            .filter_map(|&tile| self.by_tile.get(tile))
            .flat_map(|ids| ids.iter().copied())
            .collect();
        let mut kept = 0;
        let mut doubtful = Vec::new();
        for (index, road) in roads.iter().enumerate() {
            let old = self.course_of(index, road);
            kept += usize::from(old.is_some());
            if old.is_none_or(|old| !Arc::ptr_eq(&old.settings, &road.settings)) || on_changed_ground.contains(&road.id)
            {
                doubtful.push((road, old));
            }
        }
        let align = |(road, old): (&Road, Option<&Arc<RoadCentreline>>)| {
            let new = RoadAlignment::new(road.id, &road.settings, site);
            let is_kept =
                old.is_some_and(|old| Arc::ptr_eq(&old.settings, &road.settings) && old.alignment.is_like(&new));
            (!is_kept).then(|| (road.id, Some(Arc::new(new))))
        };
        let mut realigned: Realigned = doubtful.into_par_iter().filter_map(align).collect();
        if kept < self.courses.len() {
            let left: BTreeSet<RoadId> = roads.iter().map(|road| road.id).collect();
            let old_ids = self.courses.iter().map(|course| course.alignment.id);
            realigned.extend(old_ids.filter(|id| !left.contains(id)).map(|id| (id, None)));
        }
        realigned
    }

    fn index(&mut self, realigned: &Realigned) {
        let mut lists: BTreeMap<[u32; 2], Vec<RoadId>> = BTreeMap::new();
        let others = |tile: [u32; 2]| -> Vec<RoadId> {
            let ids = self.by_tile.get(tile.into()).into_iter().flat_map(|ids| ids.iter().copied());
            ids.filter(|id| !realigned.contains_key(id)).collect()
        };
        for (&id, alignment) in realigned {
            for &tile in self.course(id).iter().flat_map(|old| old.alignment.reach.tiles.keys()) {
                lists.entry(tile).or_insert_with(|| others(tile));
            }
            for &tile in alignment.iter().flat_map(|new| new.reach.tiles.keys()) {
                lists.entry(tile).or_insert_with(|| others(tile)).push(id);
            }
        }
        for (tile, mut ids) in lists {
            ids.sort_unstable();
            self.by_tile.set(tile.into(), (!ids.is_empty()).then(|| Arc::new(ids)));
        }
    }
}

impl<'a> JunctionDraft<'a> {
    fn alignment(&self, id: RoadId) -> Option<&'a Arc<RoadAlignment>> {
        self.realigned.get(&id).map_or_else(|| self.old.course(id).map(|course| &course.alignment), Option::as_ref)
    }

    /// At first, the road's old junctions with roads that have not changed.
    fn list(&mut self, id: RoadId) -> &mut Vec<Junction> {
        self.lists.entry(id).or_insert_with(|| {
            let old = self.old.course(id).filter(|_| !self.realigned.contains_key(&id));
            let junctions = old.into_iter().flat_map(|course| &course.junctions);
            junctions.filter(|junction| !self.realigned.contains_key(&junction.other.id)).cloned().collect()
        })
    }

    /// Finds the junctions of the changed roads afresh.
    fn rejoin(&mut self) {
        let mut pairs: BTreeSet<[RoadId; 2]> = BTreeSet::new();
        for (&id, alignment) in self.realigned {
            self.list(id);
            for junction in self.old.course(id).into_iter().flat_map(|course| &course.junctions) {
                self.list(junction.other.id);
            }
            for (tile, reach) in alignment.iter().flat_map(|alignment| &alignment.reach.tiles) {
                let ids = self.old.by_tile.get((*tile).into()).into_iter().flat_map(|ids| ids.iter().copied());
                let is_near =
                    |other: &&Arc<RoadAlignment>| other.id != id && other.reach.tiles[tile].blocks.meets(reach.blocks);
                let near = ids.filter_map(|other| self.alignment(other)).filter(is_near);
                pairs.extend(near.map(|other| [id.min(other.id), id.max(other.id)]));
            }
        }
        let roads =
            pairs.into_iter().filter_map(|[older, newer]| Some([self.alignment(older)?, self.alignment(newer)?]));
        let roads: Vec<_> = roads.filter(|roads| roads.iter().all(|road| !road.stations.is_empty())).collect();
        for [first, second] in
            roads.into_par_iter().with_min_len(16).flat_map_iter(Junction::between).collect::<Vec<_>>()
        {
            let ids = [second.other.id, first.other.id];
            self.list(ids[0]).push(first);
            self.list(ids[1]).push(second);
        }
        for list in self.lists.values_mut() {
            Junction::sort(list);
        }
    }

    /// Gives junctions heights that every road can reach within its slope. One junction moves another only through
    /// those between them, so the work spreads no further than junctions that have been moved.
    fn level(&mut self) {
        let mut released: Vec<(RoadId, Junction)> = Vec::new();
        for (&id, list) in &mut self.lists {
            released.extend(list.iter_mut().filter_map(|junction| junction.release().then(|| (id, junction.clone()))));
        }
        while let Some((id, junction)) = released.pop() {
            let other = junction.other.id;
            released.extend(junction.release_around_twin(id, self.list(other)).into_iter().map(|next| (other, next)));
        }

        let mut queued: BTreeSet<RoadId> = self.lists.keys().copied().collect();
        let mut queue: VecDeque<RoadId> = queued.iter().copied().collect();
        while let Some(id) = queue.pop_front() {
            queued.remove(&id);
            let Some(road) = self.alignment(id) else { continue };
            for junction in Junction::reconcile(road, self.list(id)) {
                junction.share_with_twin(road, self.list(junction.other.id));
                if queued.insert(junction.other.id) {
                    queue.push_back(junction.other.id);
                }
            }
        }
    }

    /// The roads that now lie otherwise.
    fn finish(mut self) -> BTreeMap<RoadId, Arc<RoadCentreline>> {
        let lay = |(id, junctions): (RoadId, Vec<Junction>), draft: &Self| {
            let alignment = draft.alignment(id)?;
            let is_same =
                |old: &Arc<RoadCentreline>| Arc::ptr_eq(&old.alignment, alignment) && old.junctions == junctions;
            let is_kept = draft.old.course(id).is_some_and(is_same);
            (!is_kept).then(|| (id, Arc::new(RoadCentreline::new(Arc::clone(alignment), junctions))))
        };
        std::mem::take(&mut self.lists).into_par_iter().filter_map(|entry| lay(entry, &self)).collect()
    }
}
