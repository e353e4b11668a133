//! Where rain runs on a terrain, and where it stands. A large terrain is judged from some of its samples.

use glam::{UVec2, Vec2, uvec2};

use crate::edit::EditError;
use crate::edit::terrain::erosion::drainage::Drainage;
use crate::progress::Progress;
use crate::world::{ScalarField, Terrain};

const MOST_QUADS: u32 = 1024;
/// A hollow that is shallower or smaller than this is cut through by a river, and not filled.
const LEAST_LAKE_DEPTH_M: f32 = 1.5;
const LEAST_LAKE_M2: f32 = 400.0;
const LEAST_LAKE_NODES: u32 = 12;
const NO_HOLLOW: u32 = u32::MAX;

/// Ground that water must fill before it can run on.
pub struct Hollow {
    pub brim: f32,
    pub deepest: usize,
    nodes: u32,
}

/// A grid of nodes, numbered row by row, each of which drains to one neighbour.
pub struct Runoff {
    heights: ScalarField,
    step_m: f32,
    drainage: Drainage,
    hollow_of: Vec<u32>,
    hollows: Vec<Hollow>,
}

impl Runoff {
    pub fn of(ground: &Terrain, progress: &Progress) -> Result<Self, EditError> {
        let stride = ground.quads().max_element().div_ceil(MOST_QUADS).min(ground.quads().min_element());
        let heights = ScalarField::try_from_fn(ground.quads() / stride + 1, progress, |at| ground.sample(at * stride))?;
        let mut drainage = Drainage::default();
        drainage.route(&heights, 0, progress)?;

        let mut hollow_of = vec![NO_HOLLOW; heights.values.len()];
        let mut hollows: Vec<Hollow> = Vec::new();
        for node in drainage.order.iter().rev().map(|&node| node as usize) {
            let receiver = drainage.receivers[node] as usize;
            let height = heights.values[node];
            match hollows.get_mut(hollow_of[receiver] as usize) {
                Some(hollow) if height < hollow.brim => {
                    hollow_of[node] = hollow_of[receiver];
                    hollow.nodes += 1;
                    hollow.deepest = if height < heights.values[hollow.deepest] { node } else { hollow.deepest };
                }
                None if height < heights.values[receiver] => {
                    hollow_of[node] = hollows.len() as u32;
                    hollows.push(Hollow { brim: heights.values[receiver], deepest: node, nodes: 1 });
                }
                _ => {}
            }
        }
        Ok(Self { heights, step_m: stride as f32 * ground.spacing_m(), drainage, hollow_of, hollows })
    }

    pub fn step_m(&self) -> f32 {
        self.step_m
    }

    /// Every node, each before the one that it drains to.
    pub fn nodes(&self) -> impl Iterator<Item = usize> {
        self.drainage.order.iter().map(|&node| node as usize)
    }

    pub fn node_at(&self, xz: Vec2) -> usize {
        let at: UVec2 = (xz / self.step_m + 0.5).as_uvec2().min(self.heights.size - 1);
        (at.y * self.heights.size.x + at.x) as usize
    }

    pub fn xz(&self, node: usize) -> Vec2 {
        uvec2(node as u32 % self.heights.size.x, node as u32 / self.heights.size.x).as_vec2() * self.step_m
    }

    /// `None` at the terrain's edge.
    pub fn downstream(&self, node: usize) -> Option<usize> {
        Some(self.drainage.receivers[node] as usize).filter(|&receiver| receiver != node)
    }

    /// The land that drains through a node.
    pub fn catchment_m2(&self, node: usize) -> f32 {
        self.drainage.area[node] * self.step_m * self.step_m
    }

    /// The hollow that a node is in, if that is worth a lake.
    pub fn lake_at(&self, node: usize) -> Option<&Hollow> {
        self.hollows.get(self.hollow_of[node] as usize).filter(|hollow| {
            hollow.brim - self.heights.values[hollow.deepest] >= LEAST_LAKE_DEPTH_M
                && hollow.nodes >= LEAST_LAKE_NODES
                && hollow.nodes as f32 * self.step_m * self.step_m >= LEAST_LAKE_M2
        })
    }
}
