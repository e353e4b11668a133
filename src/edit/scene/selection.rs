//! Moving, turning, scaling, copying and deleting chosen plants, objects, markers and areas.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashSet;
use glam::{DVec2, Vec2};
use schemars::JsonSchema;
use serde::Deserialize;

use super::{groups, objects};
use crate::edit::{EditReport, areas, pins};
use crate::world::limits::{self, Invalid, require};
use crate::world::{
    AreaId, ExactAttributes, ItemId, Layer, LayerId, MapRect, Marker, MarkerId, Object, ObjectId, PlantPosition, Pose,
    SceneItem, Sowing, World, crosses_to_the_east, index_of, unused_name_among,
};

/// How far from a point a script's `at` looks for a plant.
const REACH_M: f32 = 1.0;
/// An area may ask for no more live plants than this, since each must be grown and then stored.
const MAX_GROWN_PLANTS: f32 = 2e7;
/// A plant that is moved no further than this past the edge of the terrain stays on it.
const EDGE_TOLERANCE_M: f64 = 1e-3;

/// The copy that has been made of each original.
type Copies = BTreeMap<SceneItem, SceneItem>;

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
    fn resolve(&self, world: &World, layer: &Layer) -> Result<HashSet<PlantPosition>, Invalid> {
        // Hidden plants that the layer holds can be chosen too.
        let positions_in = |rect: MapRect| {
            let grown = if layer.settings.live { world.plants_in(layer, rect) } else { Vec::new() };
            layer.held_positions_in(PlantPosition::all_in(rect)).chain(grown.into_iter().map(|plant| plant.position))
        };
        match self {
            Self::Positions(positions) => Ok(positions.iter().copied().collect()),
            Self::Area(polygon) => {
                require(polygon.len() >= 3, || "area needs at least three corners".into())?;
                let (min, max) = polygon.iter().fold((Vec2::MAX, Vec2::MIN), |(min, max), &p| (min.min(p), max.max(p)));
                let rect = MapRect { min, max }.intersect(world.terrain.map_rect());
                require(Sowing::new(world, layer, rect).count() <= MAX_GROWN_PLANTS, || {
                    format!(
                        "that area has too many live plants of {:?} to take one by one; erase them, or clear them with an area",
                        layer.name()
                    )
                })?;
                Ok(positions_in(rect).filter(|position| polygon_contains(polygon, position.xz())).collect())
            }
            Self::Near(points) => points
                .iter()
                .map(|&point| {
                    let positions = positions_in(MapRect::at_point(point).grown(REACH_M));
                    let nearest = positions.min_by(|a, b| a.xz().distance(point).total_cmp(&b.xz().distance(point)));
                    nearest.ok_or_else(|| Invalid(format!("no plant stands within {REACH_M} m of {point}")))
                })
                .collect(),
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Selection {
    pub plants: Vec<(LayerId, PlantFilter)>,
    pub objects: Vec<ObjectId>,
    pub markers: Vec<MarkerId>,
    pub areas: Vec<AreaId>,
}

/// Scaling and turning are about the middle of the selection, and apply to each plant as well.
#[derive(Debug, Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Transform {
    /// Metres along X and Z.
    #[serde(rename = "move")]
    #[schemars(with = "[f32; 2]")]
    pub shift: Vec2,
    /// Metres up from the ground. Areas stay on it.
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

    fn put_objects(
        &self,
        world: &mut World,
        mut objects: Vec<Object>,
        pivot: DVec2,
        copies: &mut Copies,
    ) -> Result<(), Invalid> {
        for object in &mut objects {
            object.pose = self.posed(object.pose, pivot)?;
            if self.duplicate {
                let original = std::mem::replace(&mut object.id, ObjectId(world.fresh_id()));
                copies.insert(SceneItem::Object(original), SceneItem::Object(object.id));
            }
        }
        world.scene.objects.insert(objects);
        Ok(())
    }

    fn move_marker(&self, world: &mut World, index: usize, pivot: DVec2, copies: &mut Copies) -> Result<(), Invalid> {
        let original = &world.scene.markers[index];
        let pose = self.posed(original.pose, pivot)?;
        if self.duplicate {
            let name = unused_name_among(&world.scene.markers, &original.name);
            let copy = Marker { name, pose, ..original.clone() };
            copies.insert(SceneItem::Marker(copy.id), SceneItem::Marker(world.add_marker(copy)));
        } else {
            Arc::make_mut(&mut world.scene.markers)[index].pose = pose;
        }
        Ok(())
    }

    fn move_area(&self, world: &mut World, index: usize, pivot: DVec2, copies: &mut Copies) {
        let mut area = world.areas[index].clone();
        let settings = Arc::make_mut(&mut area.settings);
        for point in settings.places_mut() {
            *point = self.moved(point.as_dvec2(), pivot).as_vec2();
        }
        if let Some(rows) = settings.grow.as_mut().and_then(|crop| crop.rows.as_mut()) {
            rows.angle = (rows.angle + self.rotate) % 360.0;
        }
        if self.duplicate {
            settings.name = unused_name_among(&world.areas, &settings.name);
            copies.insert(SceneItem::Area(area.id), SceneItem::Area(world.add_area(area)));
        } else {
            areas::replace(world, index, area);
        }
    }

    /// They are pinned where they come to stand.
    fn move_plants(
        &self,
        layer: &mut Layer,
        plants: &[(PlantPosition, ExactAttributes)],
        pivot: DVec2,
        extent_m: DVec2,
    ) -> Result<(), Invalid> {
        let mut moved = Vec::new();
        for &(position, attributes) in plants {
            let xz = self.moved(position.exact_xz(), pivot);
            let is_on_terrain = xz.distance(xz.clamp(DVec2::ZERO, extent_m)) < EDGE_TOLERANCE_M;
            require(is_on_terrain, || "that would move plants off the terrain".into())?;
            moved.push((PlantPosition::nearest(xz.min(extent_m)), self.changed(attributes)?));
        }
        // A copy takes room from grown plants, so its original is pinned too.
        let pins_originals = self.duplicate && layer.settings.live;
        if !self.duplicate || pins_originals {
            pins::remove(layer, &plants.iter().map(|(position, _)| *position).collect());
        }
        if pins_originals {
            layer.pinned.insert_exact(plants);
        }
        layer.pinned.insert_exact(&moved);
        Ok(())
    }
}

impl Selection {
    pub fn of_plants(plants: Vec<(LayerId, PlantFilter)>) -> Self {
        Self { plants, ..Self::default() }
    }

    pub fn of_items(items: impl IntoIterator<Item = SceneItem>) -> Self {
        let mut selection = Self::default();
        for item in items {
            match item {
                SceneItem::Object(id) => selection.objects.push(id),
                SceneItem::Marker(id) => selection.markers.push(id),
                SceneItem::Area(id) => selection.areas.push(id),
            }
        }
        selection
    }

    fn area_indices(&self, world: &World) -> Result<BTreeSet<usize>, Invalid> {
        self.areas.iter().map(|&id| index_of(&world.areas, id)).collect()
    }

    fn marker_indices(&self, world: &World) -> Result<BTreeSet<usize>, Invalid> {
        self.markers.iter().map(|&id| index_of(&world.scene.markers, id)).collect()
    }

    fn resolve(&self, world: &World) -> Result<Vec<(usize, HashSet<PlantPosition>)>, Invalid> {
        let resolve = |(layer, filter): &(LayerId, PlantFilter)| {
            let index = index_of(&world.layers, *layer)?;
            Ok((index, filter.resolve(world, &world.layers[index])?))
        };
        self.plants.iter().map(resolve).collect()
    }

    pub(in crate::edit) fn delete(&self, world: &mut World, report: &mut EditReport) -> Result<(), Invalid> {
        for (index, positions) in self.resolve(world)? {
            pins::remove(&mut world.layers[index], &positions);
        }
        let removed = objects::take(world, &self.objects)?;
        report.deleted.extend(removed.iter().map(|object| ItemId::Object(object.id)));
        for index in self.marker_indices(world)?.into_iter().rev() {
            let marker = Arc::make_mut(&mut world.scene.markers).remove(index);
            report.deleted.push(ItemId::Marker(marker.id));
        }
        for index in self.area_indices(world)?.into_iter().rev() {
            report.deleted.push(ItemId::Area(world.areas.remove(index).id));
        }
        Ok(())
    }

    pub(in crate::edit) fn transform(
        &self,
        world: &mut World,
        transform: &Transform,
        report: &mut EditReport,
    ) -> Result<(), Invalid> {
        transform.check()?;
        let find = |(index, positions)| (index, pins::find(world, &world.layers[index], &positions));
        let plants: Vec<(usize, Vec<_>)> = self.resolve(world)?.into_iter().map(find).collect();
        let markers = self.marker_indices(world)?;
        let areas = self.area_indices(world)?;
        let mut remaining = world.clone();
        let objects = objects::take(&mut remaining, &self.objects)?;
        if transform.duplicate {
            let copies: usize = plants.iter().map(|(_, positions)| positions.len()).sum();
            limits::check_plant_count(world.plant_count() + copies as u64)?;
            objects::check_room(world, objects.len())?;
        } else {
            world.scene.objects = remaining.scene.objects;
        }

        let plant_points = plants.iter().flat_map(|(_, positions)| positions).map(|(position, _)| position.exact_xz());
        let object_points = objects.iter().map(|object| object.pose.at.as_dvec2());
        let marker_points = markers.iter().map(|&index| world.scene.markers[index].pose.at.as_dvec2());
        let area_points = areas.iter().map(|&index| world.areas[index].settings.middle().as_dvec2());
        let item_points = object_points.chain(marker_points).chain(area_points);
        let pivot = Transform::pivot(plant_points.chain(item_points)).unwrap_or_default();

        let mut copies = Copies::new();
        transform.put_objects(world, objects, pivot, &mut copies)?;
        for index in markers {
            transform.move_marker(world, index, pivot, &mut copies)?;
        }
        for index in areas {
            transform.move_area(world, index, pivot, &mut copies);
        }
        report.created.extend(copies.values().map(|&copy| ItemId::from(copy)));
        groups::group_copies(world, &copies, report);
        let extent_m = world.terrain.extent_m().as_dvec2();
        for (index, positions) in plants {
            transform.move_plants(&mut world.layers[index], &positions, pivot, extent_m)?;
        }
        Ok(())
    }
}

/// The even-odd rule.
pub fn polygon_contains(polygon: &[Vec2], point: Vec2) -> bool {
    let edges = polygon.iter().zip(polygon.iter().cycle().skip(1));
    edges.filter(|&(&from, &to)| crosses_to_the_east(point, from, to)).count() % 2 == 1
}
