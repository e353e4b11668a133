//! The colour washed over the ground: that of its plants, which shows where they are no longer drawn, or an
//! overlay that helps with planting.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4, uvec2, vec3};

use super::page::{PAGE_TEXELS, Texels};
use crate::render::changes::Changes;
use crate::render::frame::Scene;
use crate::render::plants::Look;
use crate::world::random::{hash_at, unit};
use crate::world::{Field, Layer, LayerId, Picture, Rules, Suitability, World};

/// About how many of a layer's plants are counted for one page; a prefix of each cell stands for the rest.
const COUNTED_PLANTS: f32 = 30_000.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Overlay {
    #[default]
    None,
    /// Green where the layer's rules allow planting, and red where they do not.
    Rules(LayerId),
    /// From blue to red as the layer's density rises to `full`, in plants per square metre.
    Density { layer: LayerId, full: f32 },
}

/// All that a page's wash depends on, but for the plants and heights under it.
#[derive(Default, PartialEq)]
pub struct Wash {
    overlay: Overlay,
    looks: Vec<Look>,
    rules: Option<(Rules, Option<Arc<Picture>>)>,
}

impl Wash {
    pub fn new(scene: &Scene, looks: &[Look]) -> Self {
        let overlay = scene.options.overlay;
        let ruled = if let Overlay::Rules(id) = overlay { scene.world.layer(id) } else { None };
        let looks = if overlay == Overlay::None { looks.to_vec() } else { Vec::new() };
        Self { overlay, looks, rules: ruled.map(|layer| (layer.settings.rules.clone(), layer.mask.clone())) }
    }

    pub fn is_changed(&self, changes: &Changes, map_box: (Vec2, Vec2), margin_m: f32) -> bool {
        let reach_m = |id: LayerId| match (self.overlay, &self.rules) {
            (Overlay::Density { layer, full }, _) => (layer == id).then(|| 4.0 * heat_bin_m(full)),
            (_, Some((rules, _))) => rules.keep_away.iter().find(|rule| rule.layer == id).map(|rule| rule.distance),
            _ => self.looks.iter().find(|look| look.layer == id).map(|look| 4.0 * look.width_m),
        };
        changes
            .plants
            .iter()
            .any(|(&id, area)| reach_m(id).is_some_and(|reach_m| area.overlaps(map_box, margin_m + reach_m)))
    }

    /// Colour times strength in RGB, and strength in alpha.
    pub fn paint(&self, world: &World, texels: Texels) -> Picture {
        let painted = match self.overlay {
            Overlay::None => self.plant_colours(world, texels),
            Overlay::Rules(id) => world.layer(id).map(|layer| allowed(world, layer, texels)),
            Overlay::Density { layer, full } => world.layer(layer).and_then(|layer| heat(layer, full, texels)),
        };
        painted.unwrap_or_else(|| Picture::new(UVec2::ONE, vec![[0; 4]]))
    }

    fn plant_colours(&self, world: &World, texels: Texels) -> Option<Picture> {
        let density = |look: &Look| {
            Density::count(world.layer(look.layer)?, texels, (look.width_m * 1.5).max(texels.step_m * 2.0))
        };
        let layers: Vec<(&Look, Density)> = self.looks.iter().filter_map(|look| Some((look, density(look)?))).collect();
        (!layers.is_empty()).then(|| {
            Picture::from_fn(Texels::SIZE, |texel| {
                let sum: Vec4 = layers
                    .iter()
                    .map(|(look, density)| look.colour.extend(1.0) * density.at(texel) * look.area_m2)
                    .sum();
                texel_of(sum.truncate() / sum.w.max(1e-9), sum.w / (sum.w + 0.6))
            })
        })
    }
}

fn texel_of(colour: Vec3, strength: f32) -> [u8; 4] {
    (colour.extend(1.0) * strength * 255.0 + 0.5).to_array().map(|channel| channel as u8)
}

fn allowed(world: &World, layer: &Layer, texels: Texels) -> Picture {
    let ((min, max), rules) = (texels.map_box(), &layer.settings.rules);
    // Clearings smaller than a texel cannot show, and would cost a visit to every plant on the page.
    let keep_away = rules.keep_away.iter().copied().filter(|rule| rule.distance > texels.step_m / 2.0).collect();
    let rules = Rules { keep_away, ..rules.clone() };
    let suitability = Suitability::in_box(world, layer, &rules, min, max);
    Picture::from_fn(Texels::SIZE, |texel| {
        let share = suitability.at(texels.map(texel).min(world.terrain.extent_m()));
        texel_of(vec3(0.85, 0.2, 0.25).lerp(vec3(0.2, 0.85, 0.45), share), 0.6)
    })
}

/// Wide enough to hold several plants at full density.
fn heat_bin_m(full: f32) -> f32 {
    (6.0 / full).sqrt()
}

fn heat(layer: &Layer, full: f32, texels: Texels) -> Option<Picture> {
    const RAMP: [Vec3; 5] = [
        vec3(0.15, 0.2, 0.75),
        vec3(0.1, 0.7, 0.85),
        vec3(0.3, 0.85, 0.3),
        vec3(0.98, 0.85, 0.2),
        vec3(0.9, 0.2, 0.15),
    ];
    let density = Density::count(layer, texels, heat_bin_m(full).max(texels.step_m * 2.0))?;
    Some(Picture::from_fn(Texels::SIZE, |texel| {
        let along = (density.at(texel) / full).min(0.999) * 4.0;
        texel_of(RAMP[along as usize].lerp(RAMP[along as usize + 1], along.fract()), (along * 4.0).min(0.85))
    }))
}

/// A layer's plants per square metre over a page, on a lattice that lines up with the next page's.
struct Density {
    /// With one more point on each side than the page needs.
    lattice: Field,
    texels_per_bin: f32,
}

impl Density {
    /// `None` where there are no plants.
    fn count(layer: &Layer, texels: Texels, bin_m: f32) -> Option<Self> {
        let texels_per_bin = ((bin_m / texels.step_m).round() as u32).next_power_of_two().min(PAGE_TEXELS);
        let (bin_m, side) = (texels_per_bin as f32 * texels.step_m, PAGE_TEXELS / texels_per_bin + 3);
        let (min, max) = (texels.first - bin_m, texels.map_box().1 + bin_m);
        let cells = || layer.plants.cells().tiles_in(layer.plants.cells_around(min, max));
        let total = Some(cells().map(|(_, cell)| cell.len()).sum::<usize>()).filter(|&total| total > 0)?;
        let share = (COUNTED_PLANTS / total as f32).min(1.0);

        let mut values = vec![0.0; (side * side) as usize];
        for (at, cell) in cells() {
            let counted = (cell.len() as f32 * share + unit(hash_at(0, at))) as usize;
            for plant in cell.iter().take(counted) {
                let place = (plant.spot(at).map() - min) / bin_m;
                if place.min_element() >= 0.0 && place.max_element() < (side - 1) as f32 {
                    let (corner, t) = (place.as_uvec2(), place - place.as_uvec2().as_vec2());
                    for step in [uvec2(0, 0), uvec2(1, 0), uvec2(0, 1), uvec2(1, 1)] {
                        let weight = (1.0 - (t - step.as_vec2()).abs()).element_product();
                        values[((corner.y + step.y) * side + corner.x + step.x) as usize] += weight;
                    }
                }
            }
        }
        values.iter_mut().for_each(|value| *value /= share * bin_m * bin_m);
        Some(Self { lattice: Field { size: UVec2::splat(side), values }, texels_per_bin: texels_per_bin as f32 })
    }

    fn at(&self, texel: UVec2) -> f32 {
        self.lattice.interpolate(texel.as_vec2() / self.texels_per_bin + 1.0)
    }
}
