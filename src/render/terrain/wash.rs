//! The colour washed over the ground: that of its plants, which shows where they are no longer drawn, or an
//! overlay that helps with planting.

use std::sync::Arc;

use glam::{UVec2, Vec2, Vec3, Vec4, uvec2, vec3};

use super::page::{PAGE_TEXELS, Texels};
use crate::render::Quality;
use crate::render::changes::Changes;
use crate::render::frame::Scene;
use crate::render::plants::Look;
use crate::world::random::{hash_at, unit};
use crate::world::{
    Environment, GridRect, HeightRange, Layer, LayerId, Picture, Road, Rules, ScalarField, Suitability, World,
};

/// About how many of a layer's plants are counted for one page; a prefix of each cell stands for the rest.
const COUNTED_PLANTS: f32 = 30_000.0;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub enum Overlay {
    #[default]
    None,
    /// Green where the rules of a plant or ground layer allow it, and red where they do not.
    Rules(LayerId),
    /// From blue to red as the layer's density rises to `full`, in plants per square metre.
    Density {
        layer: LayerId,
        full: f32,
    },
    /// From blue on the flat to red at 60°.
    Slope,
    /// From blue at the lowest ground to red at the highest.
    Height,
    Curvature,
    Flow,
    Deposit,
    Lightmap,
}

/// All that a page's colours depend on, but for the heights, masks and plants under it.
#[derive(Default, PartialEq)]
pub struct Wash {
    overlay: Overlay,
    looks: Vec<Look>,
    rules: Option<(Rules, Option<Arc<Picture>>)>,
    ground: Vec<(LayerId, Vec3)>,
    /// For rules that keep away from them.
    roads: Vec<Road>,
    heights: Option<HeightRange>,
    /// For the overlays that read it, and for pages that are lit in advance.
    environment: Option<(Environment, bool)>,
    is_low_quality: bool,
}

impl Wash {
    pub fn new(Scene { world, options, .. }: &Scene, looks: &[Look]) -> Self {
        let (overlay, is_low_quality) = (options.overlay, options.quality == Quality::Low);
        let ruled = if let Overlay::Rules(id) = overlay { rules_of(world, id) } else { None };
        Self {
            overlay,
            looks: if overlay == Overlay::None { looks.to_vec() } else { Vec::new() },
            rules: ruled.map(|(rules, mask)| (rules.clone(), mask.cloned())),
            ground: world.ground.iter().map(|layer| (layer.id, layer.mean_colour())).collect(),
            roads: if ruled.is_some_and(|(rules, _)| rules.road_distance > 0.0) {
                world.roads.clone()
            } else {
                Vec::new()
            },
            heights: (overlay == Overlay::Height).then(|| world.terrain.range()),
            environment: (is_low_quality || overlay != Overlay::None)
                .then(|| (world.environment.clone(), options.lighting)),
            is_low_quality,
        }
    }

    pub fn is_changed(&self, changes: &Changes, map_box: (Vec2, Vec2), margin_m: f32) -> bool {
        if let Some((rules, _)) = &self.rules
            && rules.object_distance > 0.0
            && changes.object_area().overlaps(map_box, margin_m + rules.object_distance)
        {
            return true;
        }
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

    /// For each texel, gamma-encoded colour times strength, and strength.
    pub fn paint(&self, world: &World, texels: Texels) -> Option<Vec<Vec4>> {
        let (terrain, map) = (&world.terrain, |texel: UVec2| texels.map(texel).min(world.terrain.extent_m()));
        let ramped = |value: &dyn Fn(UVec2) -> f32| Some(each_texel(|texel| ramp(value(texel)).extend(1.0) * 0.85));
        match self.overlay {
            Overlay::None => self.plant_colours(world, texels),
            Overlay::Rules(id) => allowed(world, id, texels),
            Overlay::Density { layer, full } => {
                let density = Density::count(world.layer(layer)?, texels, heat_bin_m(full).max(texels.step_m * 2.0))?;
                Some(each_texel(|texel| {
                    ramp(density.at(texel) / full).extend(1.0) * (density.at(texel) / full * 16.0).min(0.85)
                }))
            }
            Overlay::Slope => ramped(&|texel| terrain.surface(map(texel)).gradient.length().atan().to_degrees() / 60.0),
            Overlay::Height => self.heights.and_then(|range| {
                ramped(&|texel| (terrain.height_at(map(texel)) - range.min) / range.span().max(1e-3))
            }),
            Overlay::Curvature => ramped(&|texel| terrain.curvature_at(map(texel)) * 0.5 + 0.5),
            Overlay::Flow => ramped(&|texel| world.flow.get(texels.sample(texel))),
            Overlay::Deposit => ramped(&|texel| world.deposit.get(texels.sample(texel))),
            Overlay::Lightmap => {
                let lightmap = &world.environment.lightmap.as_ref()?.picture;
                Some(each_texel(|texel| {
                    Vec4::from(lightmap.pixel_at(map(texel) / terrain.extent_m()).map(f32::from)).with_w(255.0) / 255.0
                }))
            }
        }
    }

    fn plant_colours(&self, world: &World, texels: Texels) -> Option<Vec<Vec4>> {
        let density = |look: &Look| {
            Density::count(world.layer(look.layer)?, texels, (look.width_m * 1.5).max(texels.step_m * 2.0))
        };
        let layers: Vec<(&Look, Density)> = self.looks.iter().filter_map(|look| Some((look, density(look)?))).collect();
        (!layers.is_empty()).then(|| {
            each_texel(|texel| {
                let sum: Vec4 = layers
                    .iter()
                    .map(|(look, density)| (look.colour * 0.85).extend(1.0) * density.at(texel) * look.area_m2)
                    .sum();
                sum / (sum.w + 0.9) * (1.0 - world.road_effects.cleared().get(texels.sample(texel)))
            })
        })
    }
}

fn each_texel(value: impl Fn(UVec2) -> Vec4) -> Vec<Vec4> {
    GridRect::from_size(Texels::SIZE).coords().map(value).collect()
}

/// From blue through green and yellow to red.
fn ramp(share: f32) -> Vec3 {
    const STOPS: [Vec3; 5] = [
        vec3(0.15, 0.2, 0.75),
        vec3(0.1, 0.7, 0.85),
        vec3(0.3, 0.85, 0.3),
        vec3(0.98, 0.85, 0.2),
        vec3(0.9, 0.2, 0.15),
    ];
    let along = share.clamp(0.0, 0.999) * 4.0;
    STOPS[along as usize].lerp(STOPS[along as usize + 1], along.fract())
}

/// Of a plant layer or a ground layer.
fn rules_of(world: &World, id: LayerId) -> Option<(&Rules, Option<&Arc<Picture>>)> {
    let of_plants = world.layer(id).map(|layer| (&layer.settings.rules, layer.mask.as_ref()));
    of_plants.or_else(|| Some((&world.ground_layer(id)?.settings.rules, None)))
}

fn allowed(world: &World, id: LayerId, texels: Texels) -> Option<Vec<Vec4>> {
    let ((min, max), (rules, _)) = (texels.map_box(), rules_of(world, id)?);
    // Clearings smaller than a texel cannot show, and would cost a visit to every plant on the page.
    let keep_away = rules.keep_away.iter().copied().filter(|rule| rule.distance > texels.step_m / 2.0).collect();
    let rules = Rules { keep_away, ..rules.clone() };
    let suitability = match world.layer(id) {
        Some(layer) => Suitability::in_box(world, layer, &rules, min, max),
        None => Suitability::of_land(world, &rules, None, id),
    };
    let colour = |share: f32| vec3(0.85, 0.2, 0.25).lerp(vec3(0.2, 0.85, 0.45), share);
    Some(each_texel(|texel| colour(suitability.at(texels.map(texel).min(world.terrain.extent_m()))).extend(1.0) * 0.6))
}

/// Wide enough to hold several plants at full density.
fn heat_bin_m(full: f32) -> f32 {
    (6.0 / full).sqrt()
}

/// A layer's plants per square metre over a page, on a lattice that lines up with the next page's.
struct Density {
    /// With one more point on each side than the page needs.
    lattice: ScalarField,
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
                let place = (plant.position(at).xz() - min) / bin_m;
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
        Some(Self { lattice: ScalarField { size: UVec2::splat(side), values }, texels_per_bin: texels_per_bin as f32 })
    }

    fn at(&self, texel: UVec2) -> f32 {
        self.lattice.interpolate(texel.as_vec2() / self.texels_per_bin + 1.0)
    }
}
