//! Says why a stroke or a fill added nothing.

use glam::{UVec2, Vec2};

use crate::edit::{BrushAction, Edit, GroundBrush, GroundEdit, PathPoint, PlantSource};
use crate::world::{GridRect, LayerId, Suitability, World};

/// The rules are tried at about this many places.
const PROBES: u32 = 16_384;

enum PaintTarget {
    Plants(PlantSource),
    Ground(LayerId),
}

/// What a step sets out to paint, and where.
pub struct PaintAttempt {
    target: PaintTarget,
    /// The brush's radius and path; `None` for the whole terrain.
    stroke: Option<(f32, Vec<Vec2>)>,
}

impl PaintAttempt {
    pub fn of_stroke(action: &BrushAction, radius_m: f32) -> Option<Self> {
        let target = match *action {
            BrushAction::Paint(ref planting) => PaintTarget::Plants(planting.source),
            BrushAction::PaintGround { ground, mode: GroundBrush::Paint, .. } => PaintTarget::Ground(ground),
            _ => return None,
        };
        Some(Self { target, stroke: Some((radius_m, Vec::new())) })
    }

    pub fn of_fill(edit: &Edit) -> Option<Self> {
        let target = match edit {
            Edit::Everywhere(BrushAction::Paint(planting)) => PaintTarget::Plants(planting.source),
            Edit::Ground(GroundEdit::Fill { ground }) => PaintTarget::Ground(*ground),
            _ => return None,
        };
        Some(Self { target, stroke: None })
    }

    pub fn extend(&mut self, more: &[PathPoint]) {
        if let Some((_, path)) = &mut self.stroke {
            path.extend(more.iter().map(|point| point.xz));
        }
    }

    /// `None` if it added something, or if the reason is plain to see.
    pub fn why_nothing(&self, before: &World, after: &World) -> Option<String> {
        let place = if self.stroke.is_some() { "there" } else { "anywhere" };
        match self.target {
            PaintTarget::Plants(_) if after.plant_count() > before.plant_count() => None,
            PaintTarget::Plants(source) => {
                let (name, layers) = match source {
                    PlantSource::Layer { layer, .. } => after.layer(layer).map(|own| (own.name(), vec![layer]))?,
                    PlantSource::Biome { biome, .. } => after
                        .biome(biome)
                        .map(|biome| (biome.name.as_str(), biome.members.iter().map(|member| member.0).collect()))?,
                };
                let layers: Vec<_> = layers.into_iter().filter_map(|id| after.layer(id)).collect();
                let is_allowed = layers.iter().any(|layer| {
                    let land = Suitability::of_land(after, &layer.settings.rules, layer.mask.as_deref(), layer.id);
                    self.finds_room(after, &land)
                });
                if !is_allowed {
                    return Some(format!("Nothing was added: the rules of {name:?} allow no plants {place}"));
                }
                // A live layer has noted the stroke, whatever grew there already.
                let is_noted = layers.iter().any(|layer| layer.settings.live);
                (!is_noted).then(|| {
                    format!("Nothing was added: {name:?} has the brush's density already, or no room for more")
                })
            }
            PaintTarget::Ground(id) => {
                let layer = after.ground_layer(id)?;
                let is_fruitless = match self.stroke {
                    // Rules that lay a layer by themselves do not hold the brush back.
                    Some(_) if layer.settings.live_rules().is_some() => false,
                    Some(_) => layer.cover.is_same(&before.ground_layer(id)?.cover),
                    None => layer.cover.is_empty(),
                };
                (is_fruitless && !self.finds_room(after, &Suitability::of_land(after, &layer.settings.rules, None, id)))
                    .then(|| format!("Nothing was added: the rules of {:?} allow no paint {place}", layer.name()))
            }
        }
    }

    fn finds_room(&self, world: &World, rules: &Suitability) -> bool {
        let extent_m = world.terrain.extent_m();
        let is_allowed = |xz: Vec2| rules.at(xz.clamp(Vec2::ZERO, extent_m)) > 0.0;
        let Some((radius_m, path)) = &self.stroke else {
            return lattice(PROBES).any(|share| is_allowed(share * extent_m));
        };
        let disc =
            || lattice(PROBES / path.len() as u32).map(|share| share * 2.0 - 1.0).filter(|at| at.length() <= 1.0);
        path.iter().any(|&centre| disc().any(|offset| is_allowed(centre + offset * *radius_m)))
    }
}

/// About `count` points spread over the unit square, and at least its middle.
fn lattice(count: u32) -> impl Iterator<Item = Vec2> {
    let side = count.isqrt().max(1);
    GridRect::from_size(UVec2::splat(side)).coords().map(move |at| (at.as_vec2() + 0.5) / side as f32)
}
