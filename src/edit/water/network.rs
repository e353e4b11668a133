//! Ordinary rivers and lakes, laid where the terrain's runoff would make them.

use foldhash::{HashMap, HashSet};
use glam::Vec2;

use super::runoff::Runoff;
use crate::edit::{EditError, EditReport};
use crate::progress::Progress;
use crate::world::limits::{self, require};
use crate::world::{ItemId, Lake, LakeSettings, LayerId, River, RiverMeasure, RiverSettings, World, unused_name_among};

/// Channels widen with the root of their catchment, and deepen with the root of their width.
const WIDTH_PER_ROOT_CATCHMENT: f32 = 0.014;
const WIDTHS_M: [f32; 2] = [3.0, 80.0];
const DEPTH_PER_ROOT_WIDTH: f32 = 0.42;
/// A spline has a point about every so many widths, and no oftener than every so many nodes.
const POINT_STEP_WIDTHS: f32 = 3.5;
const POINT_STEP_NODES: f32 = 4.0;
/// The grid's zigzag is averaged away over this many nodes each way.
const SMOOTHING_NODES: usize = 4;
/// A river goes on this many widths into a lake or the sea.
const MOUTH_WIDTHS: f32 = 2.0;
/// A stream that is found is at least this many times as long as the side of its catchment at the source.
const LEAST_LENGTH_PER_SIDE: f32 = 0.5;
const MOST_RIVERS: usize = 200;

/// The catchment at which a river begins, unless another is asked for.
pub fn usual_catchment_m2(world: &World) -> f32 {
    const SHARE_OF_TERRAIN: f32 = 0.025;
    limits::CATCHMENT.clamp(world.terrain.extent_m().element_product() * SHARE_OF_TERRAIN)
}

/// Adds a river that runs down from `from` to the first water that is there already, and a lake in each deep hollow on
/// its way.
pub fn trace(
    world: &mut World,
    from: Vec2,
    template: &RiverSettings,
    report: &mut EditReport,
    progress: &Progress,
) -> Result<(), EditError> {
    require(world.terrain.contains(from), || format!("{from} is off the terrain"))?;
    let runoff = Runoff::of(world.grading.surface(), progress)?;
    let mut network = RiverNetwork::new(world, &runoff, report);
    let mut path: Vec<usize> =
        std::iter::successors(Some(runoff.node_at(from)), |&node| runoff.downstream(node)).collect();
    network.end_at_old_water(&mut path);
    let is_laid = network.lay(&path, template.clone(), None).is_some();
    Ok(require(is_laid, || "water has nowhere to run from there; start on dry land, further from the edge".into())?)
}

/// Adds a river wherever `catchment_m2` of land drains through one place, and a lake in each deep hollow on their way.
pub fn find(
    world: &mut World,
    catchment_m2: f32,
    ground: Option<LayerId>,
    report: &mut EditReport,
    progress: &Progress,
) -> Result<(), EditError> {
    limits::CATCHMENT.check(catchment_m2)?;
    let runoff = Runoff::of(world.grading.surface(), progress)?;
    let mut network = RiverNetwork::new(world, &runoff, report);
    // The spline that each node's water is in, by its number among the world's rivers.
    let mut carriers: HashMap<usize, usize> = HashMap::default();
    let mut count = 0;
    for mut path in stems(&runoff, catchment_m2) {
        progress.check()?;
        network.end_at_old_water(&mut path);
        let mouth = path[path.len() - 1];
        let dry_nodes = path.iter().filter(|&&node| !network.is_under_water(node)).count();
        let is_long = dry_nodes as f32 * runoff.step_m() >= LEAST_LENGTH_PER_SIDE * catchment_m2.sqrt();
        let parent = carriers.get(&mouth).copied();
        let has_mouth = parent.is_some() || network.is_under_water(mouth) || runoff.downstream(mouth).is_none();
        if is_long && has_mouth && count < MOST_RIVERS {
            let name = unused_name_among(&network.world.rivers, "River");
            if let Some(river) = network.lay(&path, RiverSettings { name, ground, ..RiverSettings::default() }, parent)
            {
                carriers.extend(path[..path.len() - 1].iter().map(|&node| (node, river)));
                count += 1;
            }
        }
    }
    let remedy = "the terrain has no more streams of that size; lower the catchment, or erode it to make valleys";
    Ok(require(count > 0, || remedy.into())?)
}

/// Each stream from its source to where a greater one takes it, the greatest first.
fn stems(runoff: &Runoff, catchment_m2: f32) -> Vec<Vec<usize>> {
    let channels: Vec<usize> = runoff.nodes().filter(|&node| runoff.catchment_m2(node) >= catchment_m2).collect();
    let mut main_donors: HashMap<usize, usize> = HashMap::default();
    for (node, receiver) in channels.iter().filter_map(|&node| Some((node, runoff.downstream(node)?))) {
        let known = main_donors.entry(receiver).or_insert(node);
        *known = if runoff.catchment_m2(node) > runoff.catchment_m2(*known) { node } else { *known };
    }
    let stem = |&source: &usize| {
        let mut path = vec![source];
        while let Some(next) = runoff.downstream(path[path.len() - 1]) {
            path.push(next);
            if main_donors[&next] != path[path.len() - 2] {
                break;
            }
        }
        path
    };
    let sources = channels.iter().filter(|node| !main_donors.contains_key(node));
    let mut stems: Vec<Vec<usize>> = sources.map(stem).filter(|path| path.len() > 1).collect();
    let size = |path: &[usize]| runoff.catchment_m2(path[path.len() - 2]);
    stems.sort_by(|a, b| size(b).total_cmp(&size(a)));
    stems
}

/// Adds to a world whose derived water is still as it was before.
struct RiverNetwork<'a> {
    world: &'a mut World,
    runoff: &'a Runoff,
    report: &'a mut EditReport,
    /// The deepest node of each hollow that has been given a lake.
    filled: HashSet<usize>,
}

impl<'a> RiverNetwork<'a> {
    fn new(world: &'a mut World, runoff: &'a Runoff, report: &'a mut EditReport) -> Self {
        Self { world, runoff, report, filled: HashSet::default() }
    }

    fn has_old_water(&self, node: usize) -> bool {
        let xz = self.runoff.xz(node);
        self.world.waters.level_at(xz).is_some() || self.world.waters.river_at(xz).is_some()
    }

    /// A hollow gets no new lake if it has water already.
    fn is_in_new_lake(&self, node: usize) -> bool {
        self.runoff.lake_at(node).is_some_and(|hollow| !self.has_old_water(hollow.deepest))
    }

    fn is_under_water(&self, node: usize) -> bool {
        self.has_old_water(node) || self.is_in_new_lake(node)
    }

    fn width_m(&self, node: usize) -> f32 {
        (WIDTH_PER_ROOT_CATCHMENT * self.runoff.catchment_m2(node).sqrt()).clamp(WIDTHS_M[0], WIDTHS_M[1])
    }

    fn mouth_nodes(&self, node: usize) -> usize {
        (MOUTH_WIDTHS * self.width_m(node) / self.runoff.step_m()).ceil() as usize
    }

    /// A path may start in a lake, and leave it.
    fn end_at_old_water(&self, path: &mut Vec<usize>) {
        let is_in_lake = |&&node: &&usize| self.world.waters.lake_at(self.runoff.xz(node)).is_some();
        let source = path.iter().take_while(is_in_lake).count();
        if let Some(shore) = path[source..].iter().position(|&node| self.has_old_water(node)).map(|step| source + step)
        {
            let is_still = |&&node: &&usize| {
                self.has_old_water(node) && self.world.waters.river_at(self.runoff.xz(node)).is_none()
            };
            path.truncate(shore + path[shore..].iter().take_while(is_still).count().max(1));
        }
    }

    /// Returns the new river's number, or `None` if the path has no dry land. `parent` is the river that it joins.
    fn lay(&mut self, path: &[usize], template: RiverSettings, parent: Option<usize>) -> Option<usize> {
        let first_dry = path.iter().position(|&node| !self.is_under_water(node))?;
        let last_dry = path.iter().rposition(|&node| !self.is_under_water(node))?;
        let end = (last_dry + 1 + self.mouth_nodes(path[last_dry])).min(path.len());
        let reaches_end = end == path.len();
        let path = &path[first_dry.saturating_sub(self.mouth_nodes(path[first_dry]))..end];
        if path.len() < 2 {
            return None;
        }
        for &node in path {
            self.fill_hollow(node);
        }
        let (mut points, widths) = self.points_along(path);
        let mouth = points.last_mut()?;
        let old_river = self.world.waters.river_at(*mouth).map(|course| course.settings());
        if let Some(joined) =
            parent.map(|river| &*self.world.rivers[river].settings).or(old_river).filter(|_| reaches_end)
        {
            let line = joined.spline().line(self.runoff.step_m()).into_iter().map(|(_, xz)| xz);
            *mouth = line.min_by(|a, b| a.distance(*mouth).total_cmp(&b.distance(*mouth))).unwrap_or(*mouth);
        }
        let width = RiverMeasure::AtEachPoint(widths);
        let depth = width.map(|width_m| to_decimetres(DEPTH_PER_ROOT_WIDTH * width_m.sqrt()));
        let river = River::new(RiverSettings { points, width, depth, ..template });
        self.report.created.push(ItemId::River(self.world.add_river(river)));
        Some(self.world.rivers.len() - 1)
    }

    fn fill_hollow(&mut self, node: usize) {
        let Some(hollow) = self.runoff.lake_at(node).filter(|_| self.is_in_new_lake(node)) else { return };
        if self.filled.insert(hollow.deepest) {
            let name = unused_name_among(&self.world.lakes, "Lake");
            let at = self.runoff.xz(hollow.deepest);
            let lake = Lake::new(LakeSettings { name, at, level: hollow.brim, held_by_edge: false });
            self.report.created.push(ItemId::Lake(self.world.add_lake(lake)));
        }
    }

    /// Evenly spaced, so that the spline through them does not overshoot; and the width at each.
    fn points_along(&self, path: &[usize]) -> (Vec<Vec2>, Vec<f32>) {
        let last = path.len() - 1;
        let smoothed = |index: usize| {
            let reach = SMOOTHING_NODES.min(index).min(last - index);
            let near = path[index - reach..=index + reach].iter().map(|&node| self.runoff.xz(node));
            near.sum::<Vec2>() / (2 * reach + 1) as f32
        };
        let step = |index: usize| {
            (POINT_STEP_WIDTHS * self.width_m(path[index]) / self.runoff.step_m()).max(POINT_STEP_NODES) as usize
        };
        let next = |&index: &usize| {
            (index < last).then(|| if last - index < step(index) * 3 / 2 { last } else { index + step(index) })
        };
        // The last node may be a greater river's.
        let width = |index: usize| to_decimetres(self.width_m(path[index.min(last - 1)]));
        std::iter::successors(Some(0), next).map(|index| (smoothed(index), width(index))).unzip()
    }
}

fn to_decimetres(metres: f32) -> f32 {
    (metres * 10.0).round() / 10.0
}
