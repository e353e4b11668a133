//! Draws the ground as quadtree nodes chosen by their error on screen. Skirts close the gaps between levels.

mod page;
mod textures;
mod tree;
mod wash;

use glam::{UVec2, Vec4};
pub use tree::Tree;
pub use wash::Overlay;

use self::page::{PAGE_LEVEL, PAGE_TEXELS, Page, Texels};
use self::textures::GroundTextures;
use self::tree::{NODE_QUADS, Node};
use self::wash::Wash;
use super::Gpu;
use super::cache::Cache;
use super::frame::{CAMERA_PASS, PassSet, Scene};
use super::pipelines::{Layouts, Pipelines, Shader, Variant};
use super::plants::Look;
use crate::world::{Bounds, GridRect, Terrain};

const ROW: u32 = NODE_QUADS + 1;
const SURFACE_INDICES: u32 = 6 * NODE_QUADS * NODE_QUADS;
/// A node is split while a texel of its page is larger than this on screen.
const LARGEST_TEXEL_PX: f32 = 7.0;

pub struct TerrainRenderer {
    tree: Tree,
    indices: wgpu::Buffer,
    vertices: Cache<Node, wgpu::Buffer>,
    pages: Cache<Node, Page>,
    textures: GroundTextures,
    /// What the cached pages were washed with.
    wash: Wash,
}

struct Chosen {
    node: Node,
    passes: PassSet,
    distance_m: f32,
}

/// One frame's terrain, ready to draw.
pub struct TerrainDraw<'a> {
    renderer: &'a TerrainRenderer,
    /// Nearest first.
    nodes: Vec<Chosen>,
    textures: Option<wgpu::BindGroup>,
    water_level: Option<f32>,
    /// Two neighbours' edges are never further apart than this times their distance from the eye.
    pub skirt_slope: f32,
}

impl TerrainRenderer {
    pub fn new(gpu: &Gpu, layouts: &Layouts) -> Self {
        let indices = gpu.buffer(wgpu::BufferUsages::INDEX, &node_indices());
        Self {
            tree: Tree::default(),
            indices,
            vertices: Cache::default(),
            pages: Cache::default(),
            textures: GroundTextures::new(gpu, layouts),
            wash: Wash::default(),
        }
    }

    pub fn tree(&self) -> &Tree {
        &self.tree
    }

    /// Catches up with changed heights.
    pub fn update(&mut self, Scene { world, changes, .. }: &Scene) {
        if changes.layout {
            self.tree = Tree::default();
        }
        let terrain = &world.terrain;
        self.tree.update(terrain, &changes.heights);
        self.vertices.forget(|node, _| changes.heights.overlaps(node.map_box(terrain), terrain.spacing_m()));
    }

    pub fn prepare(&mut self, scene: &Scene, looks: &[Look]) -> TerrainDraw<'_> {
        let (terrain, wash) = (&scene.world.terrain, Wash::new(scene, looks));
        let rewashed = wash != self.wash;
        self.wash = wash;
        self.pages.forget(|node, _| {
            let (map_box, margin_m) = (node.map_box(terrain), 4.0 * Texels::of(*node, terrain).step_m);
            rewashed
                || [&scene.changes.heights, &scene.changes.masks].iter().any(|area| area.overlaps(map_box, margin_m))
                || self.wash.is_changed(scene.changes, map_box, margin_m)
        });

        let mut nodes = Vec::new();
        self.choose(scene, self.tree.root(), PassSet::ALL, &mut nodes);
        nodes.sort_by(|a, b| a.distance_m.total_cmp(&b.distance_m));
        let wanted: Vec<(Node, ())> = nodes.iter().map(|chosen| (chosen.node, ())).collect();
        self.vertices.provide(
            &wanted,
            |_, ()| true,
            |node, ()| scene.gpu.buffer(wgpu::BufferUsages::VERTEX, &node_vertices(terrain, node)),
        );
        let mut wanted: Vec<(Node, ())> = nodes
            .iter()
            .filter(|chosen| chosen.passes.is_shaded())
            .map(|chosen| (chosen.node.at_least(PAGE_LEVEL), ()))
            .collect();

        wanted.sort_unstable();
        wanted.dedup();
        self.pages.provide(&wanted, |_, ()| true, |node, ()| Page::build(scene, node, &self.wash));

        let slope = |chosen: &Chosen| self.tree.summary(chosen.node).error_m / chosen.distance_m;
        let skirt_slope = 2.0
            * nodes.iter().filter(|chosen| chosen.passes.has(CAMERA_PASS)).map(slope).fold(0.0, f32::max)
            + 2.0 / scene.view.focal_px();
        let (textures, water_level) =
            (self.textures.update(scene), scene.world.environment.water.as_ref().map(|water| water.level));
        TerrainDraw { renderer: self, nodes, textures, water_level, skirt_slope }
    }

    fn choose(&self, scene: &Scene, node: Node, passes: PassSet, chosen: &mut Vec<Chosen>) {
        let (terrain, budget, summary) =
            (&scene.world.terrain, scene.options.quality.budget(), self.tree.summary(node));
        let bounds = summary.range.over(node.map_box(terrain));
        let water_level = scene.world.environment.water.as_ref().map_or(f32::MIN, |water| water.level);
        let passes = scene.seeing(Bounds { max: bounds.max.with_y(bounds.max.y.max(water_level)), ..bounds }, passes);
        if passes.is_empty() {
            return;
        }
        let distance_m = bounds.distance_to(scene.eye()).max(0.01);
        let px_per_m = scene.view.focal_px() / distance_m;
        let quad_px = node.stride() as f32 * terrain.spacing_m() * px_per_m;
        let inexact = summary.error_m * px_per_m > budget.terrain_error_px && quad_px > 2.0 * budget.smallest_quad_px;
        let blurred = node.level > PAGE_LEVEL
            && passes.has(CAMERA_PASS)
            && quad_px * (NODE_QUADS as f32 / PAGE_TEXELS as f32) > LARGEST_TEXEL_PX;
        if inexact || blurred {
            self.tree.children(node).for_each(|child| self.choose(scene, child, passes, chosen));
        } else {
            chosen.push(Chosen { node, passes, distance_m });
        }
    }
}

impl TerrainDraw<'_> {
    /// Returns how many triangles it drew.
    pub fn draw(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines, variant: Variant, number: usize) -> u64 {
        let TerrainRenderer { indices, vertices, pages, .. } = self.renderer;
        let (nodes, all) = (self.nodes.iter().filter(|chosen| chosen.passes.has(number)), (indices.size() / 2) as u32);
        let (is_shaded, textures) =
            (PassSet(1 << number).is_shaded(), self.textures.as_ref().filter(|_| number == CAMERA_PASS));
        let blank = &self.renderer.textures.blank;
        pass.set_index_buffer(indices.slice(..), wgpu::IndexFormat::Uint16);
        pass.set_bind_group(2, textures.unwrap_or(blank), &[]);
        // Skirts come last, when nearly all of them fail the depth test. They cast no shadow.
        for range in [0..SURFACE_INDICES, SURFACE_INDICES..all].into_iter().take(if is_shaded { 2 } else { 1 }) {
            for Chosen { node, .. } in nodes.clone() {
                let page = is_shaded.then(|| pages.get(&node.at_least(PAGE_LEVEL)));
                pass.set_pipeline(&pipelines.get(
                    Shader::Terrain { textured: textures.is_some(), holed: page.is_some_and(|page| page.has_holes) },
                    variant,
                ));
                pass.set_bind_group(1, page.map_or(blank, |page| &page.bind_group), &[]);
                pass.set_vertex_buffer(0, vertices.get(node).slice(..));
                pass.draw_indexed(range.clone(), 0, 0..1);
            }
        }
        nodes.count() as u64 * u64::from(all / 3)
    }

    /// Water is the ground's own triangles, laid flat; so each corner knows how deep it is.
    pub fn draw_water(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines, variant: Variant) {
        pass.set_index_buffer(self.renderer.indices.slice(..), wgpu::IndexFormat::Uint16);
        for node in self.wet_nodes() {
            pass.set_pipeline(&pipelines.get(Shader::Water, variant));
            pass.set_vertex_buffer(0, self.renderer.vertices.get(&node).slice(..));
            pass.draw_indexed(0..SURFACE_INDICES, 0, 0..1);
        }
    }

    pub fn shows_water(&self) -> bool {
        self.wet_nodes().next().is_some()
    }

    pub fn is_incomplete(&self) -> bool {
        self.renderer.textures.is_preparing()
    }

    fn wet_nodes(&self) -> impl Iterator<Item = Node> {
        let seen = self.nodes.iter().filter(|chosen| chosen.passes.has(CAMERA_PASS)).map(|chosen| chosen.node);
        seen.filter(|&node| self.water_level.is_some_and(|level| self.renderer.tree.summary(node).range.min < level))
    }
}

/// The vertices around a node's rim, anticlockwise seen from above.
fn rim() -> impl Iterator<Item = u32> {
    let corner_and_step = [(0, ROW as i32), (ROW * NODE_QUADS, 1), (ROW * ROW - 1, -(ROW as i32)), (NODE_QUADS, -1)];
    corner_and_step
        .into_iter()
        .flat_map(|(corner, step)| (0..NODE_QUADS as i32).map(move |i| corner.wrapping_add_signed(i * step)))
}

fn node_indices() -> Vec<u16> {
    let quads = GridRect::from_size(UVec2::splat(NODE_QUADS)).coords().map(|at| at.y * ROW + at.x);
    let surface =
        quads.flat_map(|corner| [corner, corner + ROW, corner + 1, corner + 1, corner + ROW, corner + ROW + 1]);
    let rim: Vec<u32> = rim().collect();
    let skirt = (0..rim.len()).flat_map(|this| {
        let next = (this + 1) % rim.len();
        let (hem, next_hem) = (ROW * ROW + this as u32, ROW * ROW + next as u32);
        [rim[this], hem, rim[next], rim[next], hem, next_hem]
    });
    surface.chain(skirt).map(|index| index as u16).collect()
}

/// The grid, then the skirt's hem. `w` is the stride, negated on the hem. Vertices past the terrain's edge
/// fold onto it.
fn node_vertices(terrain: &Terrain, node: Node) -> Vec<Vec4> {
    let heights = terrain.read_lattice(node.first_sample().as_ivec2(), node.stride(), ROW);
    let sample = |at: UVec2| (node.first_sample() + at * node.stride()).min(terrain.quads());
    let vertex = |at: UVec2, w: f32| {
        let map = sample(at).as_vec2() * terrain.spacing_m();
        Vec4::new(map.x, heights.get(at), map.y, w)
    };
    let stride = node.stride() as f32;
    let grid = GridRect::from_size(heights.size).coords().map(|at| vertex(at, stride));
    let hem = rim().map(|index| vertex(UVec2::new(index % ROW, index / ROW), -stride));
    grid.chain(hem).collect()
}
