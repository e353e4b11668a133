//! Draws the ground as quadtree nodes chosen by their error on screen. Skirts close the gaps between levels.

mod page;
mod patch;
mod textures;
mod tree;
mod wash;

pub use tree::Tree;
pub use wash::Overlay;

use self::page::{PAGE_LEVEL, PAGE_TEXELS, Page, Texels};
use self::patch::{Detail, Patch, Piece};
use self::textures::GroundTextures;
use self::tree::{NODE_QUADS, Node};
use self::wash::Wash;
use super::cache::Cache;
use super::frame::{CAMERA_PASS, PassSet, Scene};
use super::layouts::Layouts;
use super::pipelines::{Pipelines, Shader, Variant};
use super::plants::Look;
use super::{Gpu, Quality};
use crate::world::{Aabb, Rtin};

/// A node is split while a texel of its page is larger than this on screen.
const LARGEST_TEXEL_PX: f32 = 7.0;

pub struct TerrainRenderer {
    tree: Tree,
    patches: Cache<Node, Patch>,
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
        Self {
            tree: Tree::default(),
            patches: Cache::default(),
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
        self.patches.forget(|node, _| changes.heights.overlaps(node.map_box(terrain), terrain.spacing_m()));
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
        let facet_slope = scene.options.quality.budget().facet_error_px / scene.view.focal_px();
        let detail = |&Chosen { node, distance_m, .. }: &Chosen| {
            (node, Detail::new(scene.eye(), distance_m, node.side() as f32 * terrain.spacing_m(), facet_slope))
        };
        self.patches.provide(
            &nodes.iter().map(detail).collect::<Vec<_>>(),
            |patch, detail| patch.detail == *detail,
            |node, &detail| Patch::build(scene.gpu, terrain, node, detail),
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
            + Rtin::WORST_CASE * facet_slope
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
        let passes = scene.seeing(Aabb { max: bounds.max.with_y(bounds.max.y.max(water_level)), ..bounds }, passes);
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
        let TerrainRenderer { patches, pages, .. } = self.renderer;
        let (nodes, mut triangles) = (self.nodes.iter().filter(|chosen| chosen.passes.has(number)), 0);
        let (is_shaded, textures) =
            (PassSet(1 << number).is_shaded(), self.textures.as_ref().filter(|_| number == CAMERA_PASS));
        let blank = &self.renderer.textures.blank;
        pass.set_bind_group(2, textures.unwrap_or(blank), &[]);
        // Skirts cast no shadow. A software renderer gets them last, when nearly all of them fail the depth test;
        // for a graphics card the second round of draws would cost more than it saves.
        let rounds: &[Piece] = match variant.quality {
            _ if !is_shaded => &[Piece::Surface],
            Quality::Low => &[Piece::Surface, Piece::Skirt],
            _ => &[Piece::Whole],
        };
        for &piece in rounds {
            for Chosen { node, .. } in nodes.clone() {
                let page = is_shaded.then(|| pages.get(&node.at_least(PAGE_LEVEL)));
                pass.set_pipeline(&pipelines.get(
                    Shader::Terrain { textured: textures.is_some(), holed: page.is_some_and(|page| page.has_holes) },
                    variant,
                ));
                pass.set_bind_group(1, page.map_or(blank, |page| &page.bind_group), &[]);
                triangles += patches.get(node).draw(pass, piece);
            }
        }
        triangles
    }

    /// Water is the ground's own triangles, laid flat; so each corner knows how deep it is.
    pub fn draw_water(&self, pass: &mut wgpu::RenderPass, pipelines: &Pipelines, variant: Variant) {
        for patch in self.wet_nodes().map(|node| self.renderer.patches.get(&node)) {
            pass.set_pipeline(&pipelines.get(Shader::Water, variant));
            patch.draw(pass, Piece::Surface);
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
