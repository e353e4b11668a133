//! A quadtree over the terrain that knows each node's height range, and how wrong it is to draw it coarsely.

use glam::{UVec2, Vec2, uvec2};
use rayon::prelude::*;

use crate::render::changes::Area;
use crate::world::{Aabb, GridRect, HeightRange, Terrain};

/// Quads along a node's side, at every level.
pub const NODE_QUADS: u32 = 32;

/// A square of terrain drawn from every 2^level-th sample.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Node {
    pub level: u32,
    x: u32,
    z: u32,
}

impl Node {
    fn new(level: u32, at: UVec2) -> Self {
        Self { level, x: at.x, z: at.y }
    }

    fn at(self) -> UVec2 {
        uvec2(self.x, self.z)
    }

    pub fn stride(self) -> u32 {
        1 << self.level
    }

    /// In samples.
    pub fn side(self) -> u32 {
        NODE_QUADS << self.level
    }

    pub fn first_sample(self) -> UVec2 {
        self.at() * self.side()
    }

    /// Itself, or its ancestor at `level`.
    pub fn at_least(self, level: u32) -> Self {
        Self::new(self.level.max(level), self.at() >> level.saturating_sub(self.level))
    }

    pub fn map_box(self, terrain: &Terrain) -> (Vec2, Vec2) {
        let metres = |sample: UVec2| sample.min(terrain.quads()).as_vec2() * terrain.spacing_m();
        (metres(self.first_sample()), metres(self.first_sample() + self.side()))
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Summary {
    pub range: HeightRange,
    /// A bound on how far the node's triangles are from the true ground, in metres.
    pub error_m: f32,
}

#[derive(Default)]
pub struct Tree {
    /// From the leaves up; the last has one node.
    levels: Vec<(GridRect, Vec<Summary>)>,
}

impl Tree {
    /// Brings the nodes over `changed` up to date. The terrain's layout must be the same as before, if any.
    pub fn update(&mut self, terrain: &Terrain, changed: &Area) {
        if self.levels.is_empty() {
            let leaves = GridRect::from_size(terrain.quads()).coarsened(NODE_QUADS);
            let rects = std::iter::successors(Some(leaves), |rect| (rect.area() > 1).then(|| rect.coarsened(2)));
            self.levels = rects
                .map(|rect| (rect, vec![Summary { range: HeightRange::EMPTY, error_m: 0.0 }; rect.area()]))
                .collect();
        }
        for level in 0..self.levels.len() {
            let (rect, side_m) = (self.levels[level].0, (NODE_QUADS << level) as f32 * terrain.spacing_m());
            // A node shares its last row and column of samples with the next.
            let touched = changed.boxes().iter().flat_map(|&(min, max)| {
                GridRect::covering(min - terrain.spacing_m(), max.min(terrain.extent_m()), side_m, rect.max).coords()
            });
            let mut nodes: Vec<Node> = touched.map(|at| Node::new(level as u32, at)).collect();
            nodes.sort_unstable_by_key(|node| (node.z, node.x));
            nodes.dedup();
            let summaries: Vec<Summary> =
                nodes.par_iter().with_min_len(32).map(|&node| self.summarise(terrain, node)).collect();
            nodes
                .iter()
                .zip(summaries)
                .for_each(|(node, summary)| self.levels[level].1[rect.index_of(node.at())] = summary);
        }
    }

    pub fn root(&self) -> Node {
        Node::new(self.levels.len() as u32 - 1, UVec2::ZERO)
    }

    pub fn children(&self, node: Node) -> impl Iterator<Item = Node> + use<> {
        let rect =
            GridRect::from_corner(node.at() * 2, UVec2::splat(2)).intersect(self.levels[node.level as usize - 1].0);
        rect.coords().map(move |at| Node::new(node.level - 1, at))
    }

    pub fn summary(&self, node: Node) -> Summary {
        let (rect, summaries) = &self.levels[node.level as usize];
        summaries[rect.index_of(node.at())]
    }

    /// A box that holds the ground over a box of the map.
    pub fn bounds(&self, terrain: &Terrain, (min, max): (Vec2, Vec2)) -> Aabb {
        let leaf_m = NODE_QUADS as f32 * terrain.spacing_m();
        let level = (((max - min).max_element() / leaf_m).log2().floor().max(0.0) as usize).min(self.levels.len() - 1);
        let ((rect, summaries), side_m) = (&self.levels[level], leaf_m * (1 << level) as f32);
        let inside = |map: Vec2| map.min((rect.max.as_vec2() - 0.5) * side_m);
        let nodes = GridRect::covering(inside(min), inside(max - (max - min) * 1e-3), side_m, rect.max).coords();
        nodes.map(|at| summaries[rect.index_of(at)].range).fold(HeightRange::EMPTY, HeightRange::union).over((min, max))
    }

    fn summarise(&self, terrain: &Terrain, node: Node) -> Summary {
        if node.level == 0 {
            let rect =
                GridRect::from_corner(node.first_sample(), UVec2::splat(NODE_QUADS + 1)).intersect(terrain.rect());
            return Summary { range: HeightRange::of(&terrain.read(rect)), error_m: 0.0 };
        }
        let children = self.children(node).map(|child| self.summary(child));
        let (range, below) =
            children.fold((HeightRange::EMPTY, 0.0_f32), |all, one| (all.0.union(one.range), all.1.max(one.error_m)));
        let error_m = if range.span() == 0.0 { 0.0 } else { (below + dropped_detail(terrain, node)).min(range.span()) };
        Summary { range, error_m }
    }
}

/// The furthest that a vertex of the node's children lies from the node's own triangles.
fn dropped_detail(terrain: &Terrain, node: Node) -> f32 {
    const SIDE: usize = 2 * NODE_QUADS as usize + 1;
    let heights = terrain.read_lattice(node.first_sample().as_ivec2(), node.stride() / 2, SIDE as u32);
    let rows = heights.values.as_chunks::<SIDE>().0;
    let off = |middle: f32, a: f32, b: f32| (middle - (a + b) / 2.0).abs();
    let mut worst = [0.0_f32; NODE_QUADS as usize];
    for z in (0..SIDE - 1).step_by(2) {
        let [near, middle, far] = [&rows[z], &rows[z + 1], &rows[z + 2]];
        for (quad, worst) in worst.iter_mut().enumerate() {
            let x = 2 * quad;
            let along_x = off(near[x + 1], near[x], near[x + 2]).max(off(far[x + 1], far[x], far[x + 2]));
            let along_z = off(middle[x], near[x], far[x]).max(off(middle[x + 2], near[x + 2], far[x + 2]));
            *worst = worst.max(along_x).max(along_z).max(off(middle[x + 1], near[x + 2], far[x]));
        }
    }
    HeightRange::of(&worst).max
}
