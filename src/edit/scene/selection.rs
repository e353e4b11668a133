//! Moving, turning, scaling, copying and deleting chosen plants, objects and markers.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use glam::{DVec2, UVec2, Vec2};
use schemars::JsonSchema;
use serde::Deserialize;

use crate::edit::{layers, scene};
use crate::world::limits::{self, Invalid, require};
use crate::world::{
    ExactAttributes, GridRect, Marker, Object, ObjectId, PlantPosition, Plants, Pose, World, unused_name,
};

/// How far from a point a script's `at` looks for a plant.
const REACH_M: f32 = 1.0;

/// Some of one layer's plants.
#[derive(Debug, Clone, PartialEq)]
pub enum PlantFilter {
    Positions(Vec<PlantPosition>),
    /// Those inside a polygon of the map.
    Area(Vec<Vec2>),
    /// The nearest to each point.
    Near(Vec<Vec2>),
}

impl PlantFilter {
    fn resolve(&self, plants: &Plants) -> Result<HashSet<PlantPosition>, Invalid> {
        match self {
            Self::Positions(positions) => Ok(positions.iter().copied().collect()),
            Self::Area(polygon) => {
                require(polygon.len() >= 3, || "area needs at least three corners".into())?;
                let (min, max) = polygon.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &p| (min.min(p), max.max(p)));
                let positions = plants.in_box(min, max).map(|(position, _)| position);
                Ok(positions.filter(|position| polygon_contains(polygon, position.xz())).collect())
            }
            Self::Near(points) => points
                .iter()
                .map(|&point| {
                    let positions = plants.in_box(point - REACH_M, point + REACH_M).map(|(position, _)| position);
                    let nearest = positions.min_by(|a, b| a.xz().distance(point).total_cmp(&b.xz().distance(point)));
                    nearest.ok_or_else(|| Invalid(format!("no plant stands within {REACH_M} m of {point}")))
                })
                .collect(),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selection {
    /// By the name of their layer.
    pub plants: Vec<(String, PlantFilter)>,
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
    pub fn moved(&self, xz: DVec2, pivot: DVec2) -> DVec2 {
        // Seen from above, a positive turn about +Y takes +X to -Z.
        let turn = DVec2::from_angle(-f64::from(self.rotate).to_radians());
        pivot + turn.rotate(xz - pivot) * f64::from(self.scale) + self.shift.as_dvec2()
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
    pub fn of_plants(plants: Vec<(String, PlantFilter)>) -> Self {
        Self { plants, ..Self::default() }
    }

    fn marker_indices(&self, world: &World) -> Result<BTreeSet<usize>, Invalid> {
        self.markers.iter().map(|name| scene::marker_index(world, name)).collect()
    }

    fn resolve(&self, world: &World) -> Result<Vec<(usize, HashSet<PlantPosition>)>, Invalid> {
        let resolve = |(layer, which): &(String, PlantFilter)| {
            let index = layers::position(world, layer)?;
            Ok((index, which.resolve(&world.layers[index].plants)?))
        };
        self.plants.iter().map(resolve).collect()
    }

    pub(in crate::edit) fn delete(&self, world: &mut World) -> Result<(), Invalid> {
        for (index, positions) in self.resolve(world)? {
            remove(&mut world.layers[index].plants, &positions);
        }
        scene::take_objects(world, &self.objects)?;
        for index in self.marker_indices(world)?.into_iter().rev() {
            Arc::make_mut(&mut world.scene.markers).remove(index);
        }
        Ok(())
    }

    pub(in crate::edit) fn transform(&self, world: &mut World, transform: &Transform) -> Result<(), Invalid> {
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
            .flat_map(|(_, positions)| positions)
            .map(|position| position.exact_xz())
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
        for (index, positions) in groups {
            let plants = &mut world.layers[index].plants;
            let in_cells = plants.cells().tiles_in(cells_of(&positions)).flat_map(|(at, _)| plants.exact_in_cell(at));
            let chosen = in_cells.filter(|(position, _)| positions.contains(position));
            let moved = chosen.map(|(position, attributes)| {
                let xz = transform.moved(position.exact_xz(), pivot);
                let on_terrain = xz.distance(xz.clamp(DVec2::ZERO, extent)) < 1e-3;
                require(on_terrain, || "that would move plants off the terrain".into())?;
                Ok((PlantPosition::nearest(xz.min(extent)), transform.changed(attributes)?))
            });
            let moved = moved.collect::<Result<Vec<_>, Invalid>>()?;
            if !transform.duplicate {
                remove(plants, &positions);
            }
            plants.insert_exact(&moved);
        }
        Ok(())
    }
}

fn cells_of(positions: &HashSet<PlantPosition>) -> GridRect {
    let none = GridRect { min: UVec2::MAX, max: UVec2::ZERO };
    positions.iter().fold(none, |rect, position| GridRect {
        min: rect.min.min(position.cell()),
        max: rect.max.max(position.cell() + 1),
    })
}

fn remove(plants: &mut Plants, positions: &HashSet<PlantPosition>) {
    plants.revise(cells_of(positions), |position, attributes| (!positions.contains(&position)).then_some(attributes));
}

/// The even-odd rule.
pub fn polygon_contains(polygon: &[Vec2], point: Vec2) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    let crosses = |(a, b): &(&Vec2, &Vec2)| {
        (a.y > point.y) != (b.y > point.y) && point.x < a.x + (point.y - a.y) / (b.y - a.y) * (b.x - a.x)
    };
    edges.filter(crosses).count() % 2 == 1
}
