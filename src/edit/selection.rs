//! Moving, turning, scaling, copying and deleting chosen plants.

use std::collections::HashSet;

use glam::{DVec2, Vec2};
use serde::Deserialize;

use super::layers;
use crate::world::limits::{self, Invalid, require};
use crate::world::{Attributes, GridRect, Plants, Spot, World};

/// How far from a point a script's `at` looks for a plant.
const REACH_M: f32 = 1.0;

/// Some of one layer's plants.
#[derive(Debug, Clone, PartialEq)]
pub enum Which {
    Spots(Vec<Spot>),
    /// Those inside a polygon of the map.
    Area(Vec<Vec2>),
    /// The nearest to each point.
    Near(Vec<Vec2>),
}

impl Which {
    fn resolve(&self, plants: &Plants) -> Result<HashSet<Spot>, Invalid> {
        match self {
            Self::Spots(spots) => Ok(spots.iter().copied().collect()),
            Self::Area(polygon) => {
                require(polygon.len() >= 3, || "area needs at least three corners".into())?;
                let (min, max) = polygon.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &p| (min.min(p), max.max(p)));
                let spots = plants.in_box(min, max).map(|(spot, _)| spot);
                Ok(spots.filter(|spot| polygon_contains(polygon, spot.map())).collect())
            }
            Self::Near(points) => points
                .iter()
                .map(|&point| {
                    let spots = plants.in_box(point - REACH_M, point + REACH_M).map(|(spot, _)| spot);
                    let nearest = spots.min_by(|a, b| a.map().distance(point).total_cmp(&b.map().distance(point)));
                    nearest.ok_or_else(|| Invalid(format!("no plant stands within {REACH_M} m of {point}")))
                })
                .collect(),
        }
    }
}

/// Plants, by the name of their layer.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selection(pub Vec<(String, Which)>);

/// Scaling and turning are about the middle of the selection, and apply to each plant as well.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Transform {
    /// Metres along X and Z.
    #[serde(rename = "move")]
    pub shift: Vec2,
    /// Metres up from the ground.
    pub lift: f32,
    /// Degrees about +Y.
    pub rotate: f32,
    pub scale: f32,
    /// Whether the originals stay where they are.
    pub duplicate: bool,
}

impl Default for Transform {
    fn default() -> Self {
        Self { shift: Vec2::ZERO, lift: 0.0, rotate: 0.0, scale: 1.0, duplicate: false }
    }
}

impl Transform {
    /// The middle of the box around `spots`.
    pub fn pivot(spots: impl Iterator<Item = Spot>) -> DVec2 {
        let bounds = bounds_of(spots);
        (Spot(bounds.min).exact_map() + Spot(bounds.max.saturating_sub(glam::UVec2::ONE)).exact_map()) / 2.0
    }

    /// Where a point of the map ends up.
    pub fn moved(&self, map: DVec2, pivot: DVec2) -> DVec2 {
        // Seen from above, a positive turn about +Y takes +X to -Z.
        let turn = DVec2::from_angle(-f64::from(self.rotate).to_radians());
        pivot + turn.rotate(map - pivot) * f64::from(self.scale) + self.shift.as_dvec2()
    }

    pub fn check(&self) -> Result<(), Invalid> {
        self.shift.to_array().into_iter().try_for_each(|metres| limits::COORDINATE.named("move").check(metres))?;
        limits::SINK.named("lift").check(self.lift)?;
        limits::ANGLE.named("rotate").check(self.rotate)?;
        limits::PLANT_SCALE.check(self.scale)
    }

    fn changed(&self, mut attributes: Attributes) -> Attributes {
        attributes.yaw = attributes.yaw.wrapping_add(Attributes::yaw_code(self.rotate));
        attributes.tilt =
            Attributes::tilt_code(Vec2::from_angle(-self.rotate.to_radians()).rotate(attributes.tilt_radians()));
        attributes.offset_mm = attributes.offset_mm.saturating_add((self.lift * 1000.0).round() as i16);
        attributes.rescale(self.scale);
        attributes
    }
}

impl Selection {
    fn resolve(&self, world: &World) -> Result<Vec<(usize, HashSet<Spot>)>, Invalid> {
        let resolve = |(layer, which): &(String, Which)| {
            let index = layers::position(world, layer)?;
            Ok((index, which.resolve(&world.layers[index].plants)?))
        };
        self.0.iter().map(resolve).collect()
    }

    pub(super) fn delete(&self, world: &mut World) -> Result<(), Invalid> {
        for (index, spots) in self.resolve(world)? {
            remove(&mut world.layers[index].plants, &spots);
        }
        Ok(())
    }

    pub(super) fn transform(&self, world: &mut World, transform: &Transform) -> Result<(), Invalid> {
        transform.check()?;
        let groups = self.resolve(world)?;
        if transform.duplicate {
            limits::check_plant_count(
                world.plant_count() + groups.iter().map(|group| group.1.len() as u64).sum::<u64>(),
            )?;
        }
        let pivot = Transform::pivot(groups.iter().flat_map(|(_, spots)| spots).copied());
        let extent = world.terrain.extent_m().as_dvec2();
        for (index, spots) in groups {
            let plants = &mut world.layers[index].plants;
            let chosen = plants.in_cells(cells_of(&spots)).filter(|(spot, _)| spots.contains(spot));
            let moved = chosen.map(|(spot, attributes)| {
                let map = transform.moved(spot.exact_map(), pivot);
                let on_terrain = map.distance(map.clamp(DVec2::ZERO, extent)) < 1e-3;
                require(on_terrain, || "that would move plants off the terrain".into())?;
                Ok((Spot::nearest(map.min(extent)), transform.changed(attributes)))
            });
            let moved = moved.collect::<Result<Vec<_>, Invalid>>()?;
            if !transform.duplicate {
                remove(plants, &spots);
            }
            plants.insert(moved);
        }
        Ok(())
    }
}

fn bounds_of(spots: impl Iterator<Item = Spot>) -> GridRect {
    let none = GridRect { min: glam::UVec2::MAX, max: glam::UVec2::ZERO };
    spots.fold(none, |rect, spot| GridRect { min: rect.min.min(spot.0), max: rect.max.max(spot.0 + 1) })
}

fn cells_of(spots: &HashSet<Spot>) -> GridRect {
    bounds_of(spots.iter().copied()).coarsened(1 << 16)
}

fn remove(plants: &mut Plants, spots: &HashSet<Spot>) {
    plants.revise(cells_of(spots), |spot, attributes| (!spots.contains(&spot)).then_some(attributes));
}

/// The even-odd rule.
pub fn polygon_contains(polygon: &[Vec2], point: Vec2) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crosses = |(a, b): &(&Vec2, &Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges.filter(crosses).count() % 2 == 1
}
