//! Moving, turning, scaling, copying and deleting chosen plants, objects and markers.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use glam::{DVec2, UVec2, Vec2};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{layers, scene};
use crate::world::limits::{self, Invalid, require};
use crate::world::{ExactAttributes, GridRect, Marker, Object, ObjectId, Plants, Pose, Spot, World, unused_name};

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

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selection {
    /// By the name of their layer.
    pub plants: Vec<(String, Which)>,
    pub objects: Vec<ObjectId>,
    pub markers: Vec<String>,
}

/// Scaling and turning are about the middle of the selection, and apply to each plant as well.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Transform {
    /// Metres along X and Z.
    #[serde(rename = "move")]
    #[schemars(with = "[f32; 2]")]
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
    /// The middle of the box around `points`.
    pub fn pivot(points: impl Iterator<Item = DVec2>) -> Option<DVec2> {
        points
            .map(|point| (point, point))
            .reduce(|all, one| (all.0.min(one.0), all.1.max(one.1)))
            .map(|(min, max)| min.midpoint(max))
    }

    /// Where a point of the map ends up.
    pub fn moved(&self, map: DVec2, pivot: DVec2) -> DVec2 {
        // Seen from above, a positive turn about +Y takes +X to -Z.
        let turn = DVec2::from_angle(-f64::from(self.rotate).to_radians());
        pivot + turn.rotate(map - pivot) * f64::from(self.scale) + self.shift.as_dvec2()
    }

    pub fn check(&self) -> Result<(), Invalid> {
        self.shift.to_array().into_iter().try_for_each(|metres| limits::COORDINATE.named("move").check(metres))?;
        limits::COORDINATE.named("lift").check(self.lift)?;
        limits::ANGLE.named("rotate").check(self.rotate)?;
        limits::PLANT_SCALE.check(self.scale)
    }

    fn posed(&self, pose: Pose, pivot: DVec2) -> Result<Pose, Invalid> {
        let yaw = (pose.rotation.y + self.rotate + 180.0).rem_euclid(360.0) - 180.0;
        let at = self.moved(pose.at.as_dvec2(), pivot).as_vec2();
        let pose = Pose {
            at,
            y: pose.y + self.lift,
            rotation: pose.rotation.with_y(yaw),
            scale: pose.scale * self.scale,
            ..pose
        };
        pose.check().map(|()| pose)
    }

    fn changed(&self, mut plant: ExactAttributes) -> Result<ExactAttributes, Invalid> {
        limits::PLANT_LIFT.check(plant.offset_m() + self.lift)?;
        plant.lift(self.lift);
        plant.turn(self.rotate);
        require(plant.resize(self.scale.log2()), || {
            "a plant's scale must stay from 1/16 to 16; change its layer's width and height instead".into()
        })?;
        Ok(plant)
    }
}

impl Selection {
    pub fn of_plants(plants: Vec<(String, Which)>) -> Self {
        Self { plants, ..Self::default() }
    }

    fn marker_indices(&self, world: &World) -> Result<BTreeSet<usize>, Invalid> {
        self.markers.iter().map(|name| scene::marker_index(world, name)).collect()
    }

    fn resolve(&self, world: &World) -> Result<Vec<(usize, HashSet<Spot>)>, Invalid> {
        let resolve = |(layer, which): &(String, Which)| {
            let index = layers::position(world, layer)?;
            Ok((index, which.resolve(&world.layers[index].plants)?))
        };
        self.plants.iter().map(resolve).collect()
    }

    pub(super) fn delete(&self, world: &mut World) -> Result<(), Invalid> {
        for (index, spots) in self.resolve(world)? {
            remove(&mut world.layers[index].plants, &spots);
        }
        scene::take_objects(world, &self.objects)?;
        for index in self.marker_indices(world)?.into_iter().rev() {
            Arc::make_mut(&mut world.scene.markers).remove(index);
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
        let (markers, mut remaining) = (self.marker_indices(world)?, world.clone());
        let objects = scene::take_objects(&mut remaining, &self.objects)?;
        let poses =
            objects.iter().map(Object::pose).chain(markers.iter().map(|&index| world.scene.markers[index].pose));
        let points = groups
            .iter()
            .flat_map(|(_, spots)| spots)
            .map(|spot| spot.exact_map())
            .chain(poses.map(|pose| pose.at.as_dvec2()));
        let pivot = Transform::pivot(points).unwrap_or_default();

        if transform.duplicate {
            scene::check_object_room(world, objects.len())?;
        } else {
            world.scene.objects = remaining.scene.objects;
        }
        let moved = objects.into_iter().map(|object| {
            let id = if transform.duplicate { ObjectId(world.fresh_id()) } else { object.id };
            Ok(Object::new(id, object.model, object.layer, transform.posed(object.pose(), pivot)?))
        });
        let moved = moved.collect::<Result<Vec<_>, Invalid>>()?;
        world.scene.objects.insert(moved);
        for index in markers {
            let mut marker = Marker {
                pose: transform.posed(world.scene.markers[index].pose, pivot)?,
                ..world.scene.markers[index].clone()
            };
            if transform.duplicate {
                marker.name = unused_name(&marker.name, |name| world.scene.marker(name).is_some());
                marker.check()?;
                Arc::make_mut(&mut world.scene.markers).push(marker);
            } else {
                Arc::make_mut(&mut world.scene.markers)[index] = marker;
            }
        }

        let extent = world.terrain.extent_m().as_dvec2();
        for (index, spots) in groups {
            let plants = &mut world.layers[index].plants;
            let in_cells = plants.cells().tiles_in(cells_of(&spots)).flat_map(|(at, _)| plants.exact_in_cell(at));
            let chosen = in_cells.filter(|(spot, _)| spots.contains(spot));
            let moved = chosen.map(|(spot, attributes)| {
                let map = transform.moved(spot.exact_map(), pivot);
                let on_terrain = map.distance(map.clamp(DVec2::ZERO, extent)) < 1e-3;
                require(on_terrain, || "that would move plants off the terrain".into())?;
                Ok((Spot::nearest(map.min(extent)), transform.changed(attributes)?))
            });
            let moved = moved.collect::<Result<Vec<_>, Invalid>>()?;
            if !transform.duplicate {
                remove(plants, &spots);
            }
            plants.insert_exact(&moved);
        }
        Ok(())
    }
}

fn cells_of(spots: &HashSet<Spot>) -> GridRect {
    let none = GridRect { min: UVec2::MAX, max: UVec2::ZERO };
    spots
        .iter()
        .fold(none, |rect, spot| GridRect { min: rect.min.min(spot.cell()), max: rect.max.max(spot.cell() + 1) })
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
