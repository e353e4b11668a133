//! An area or a pad as it lies on the ground, and what it does at each point.

use std::sync::Arc;

use glam::{UVec2, Vec2, uvec2, vec2};

use super::{Area, ClearedLayers, Crop, Flatten, Pad, StampShape};
use crate::world::random::{hash_at, smoothstep, unit};
use crate::world::{Aabb, GridRect, LayerId, MapRect, Object, Outline, Terrain};

/// A mean height, and the depth of an outline, are taken from at most this many points along each side.
const SURVEY_POINTS: u32 = 48;
/// A pad is level this many spacings past its margin: over a quad's diagonal, so that every triangle within is level.
const PAD_LEVEL_SPACINGS: f32 = 1.5;
/// What is this near an outline is inside it, so that a side along a row of samples takes them in.
const ON_OUTLINE_M: f32 = 1e-3;
/// Which plants a fading clearing takes is drawn by lot for each square of this side.
const CLEARING_LOT_M: f32 = 1.0 / 16.0;

#[derive(Debug, Clone, PartialEq)]
pub enum FootprintSource {
    Area(Area),
    Pad { object: Object, pad: Pad, mesh_bounds: Aabb },
}

impl FootprintSource {
    /// The same from one world to the next. Areas come before pads.
    pub fn key(&self) -> (bool, u64) {
        match self {
            Self::Area(area) => (false, area.id.0),
            Self::Pad { object, .. } => (true, object.id.0),
        }
    }
}

#[derive(Debug)]
pub struct Footprint {
    pub source: FootprintSource,
    /// The height that it flattens the ground to.
    pub level: Option<f32>,
    /// Every sample that it changes, and a corner of every quad on which it hides plants.
    pub samples: GridRect,
    outline: Outline,
    /// How far outside the outline it has its whole effect on heights.
    margin_m: f32,
    fade_m: f32,
    /// The furthest that any point is inside the outline, if it has a stamp.
    depth_m: f32,
}

impl Footprint {
    /// On `sculpted`, over the `earlier` areas.
    pub fn new(source: FootprintSource, sculpted: &Terrain, earlier: &[Arc<Self>]) -> Self {
        let spacing_m = sculpted.spacing_m();
        let (outline, margin_m, fade_m) = match &source {
            FootprintSource::Area(area) => (area.settings.outline(), ON_OUTLINE_M, area.settings.fade),
            FootprintSource::Pad { object, pad, mesh_bounds } => {
                (outline_of(object, *mesh_bounds), pad.margin + PAD_LEVEL_SPACINGS * spacing_m, pad.fade)
            }
        };
        let reach_m = margin_m + fade_m;
        let samples = GridRect::covering(outline.min - reach_m, outline.max + reach_m, spacing_m, sculpted.samples());
        let mut footprint = Self { source, level: None, samples, outline, margin_m, fade_m, depth_m: 0.0 };
        footprint.level = footprint.find_level(sculpted, earlier);
        if footprint.area().is_some_and(|area| area.settings.stamp.is_some()) {
            footprint.depth_m = footprint.greatest_depth_m();
        }
        footprint
    }

    pub fn area(&self) -> Option<&Area> {
        if let FootprintSource::Area(area) = &self.source { Some(area) } else { None }
    }

    pub fn overlaps(&self, samples: GridRect) -> bool {
        !self.samples.intersect(samples).is_empty()
    }

    pub fn changes_heights(&self) -> bool {
        self.level.is_some()
            || self.area().is_some_and(|area| area.settings.raise != 0.0 || area.settings.stamp.is_some())
    }

    /// The ground layer that it paints.
    pub fn ground(&self) -> Option<LayerId> {
        self.area()?.settings.ground
    }

    pub fn crop(&self) -> Option<Crop> {
        self.area()?.settings.grow
    }

    pub fn is_inside(&self, xz: Vec2) -> bool {
        self.outline.contains(xz)
    }

    /// The box around all that it affects.
    pub fn reach(&self) -> MapRect {
        MapRect { min: self.outline.min, max: self.outline.max }.grown(self.margin_m + self.fade_m)
    }

    /// How much of its effect it has at `xz`, from 0 to 1.
    pub fn weight(&self, xz: Vec2) -> f32 {
        let reach_m = self.margin_m + self.fade_m;
        match self.outline.distance_outside(xz, reach_m + ON_OUTLINE_M) {
            distance_m if distance_m <= self.margin_m => 1.0,
            distance_m if distance_m >= reach_m => 0.0,
            distance_m => smoothstep((reach_m - distance_m) / self.fade_m),
        }
    }

    /// What becomes of `height` at `xz`.
    pub fn graded(&self, xz: Vec2, height: f32) -> f32 {
        let weight = self.weight(xz);
        if weight == 0.0 {
            return height;
        }
        let flattened = self.level.map_or(height, |level| height * (1.0 - weight) + level * weight);
        flattened + self.rise_m(xz) * weight
    }

    /// The metres by which it raises or stamps the ground at `xz`, at its whole effect.
    pub fn rise_m(&self, xz: Vec2) -> f32 {
        let Some(area) = self.area() else { return 0.0 };
        let from_corner = xz - self.outline.min;
        let stamped_m = match (area.settings.stamp, &area.stamp_picture) {
            (Some(stamp), Some(picture)) if stamp.shape == StampShape::Picture => stamp.picture_height(
                picture,
                from_corner / (self.outline.max - self.outline.min).max(Vec2::splat(ON_OUTLINE_M)),
            ),
            (Some(stamp), _) if self.depth_m > 0.0 => {
                stamp.landform_height(self.outline.depth(xz) / self.depth_m, from_corner / self.depth_m)
            }
            _ => 0.0,
        };
        area.settings.raise + stamped_m
    }

    pub fn clears_any(&self) -> bool {
        self.area().is_none_or(|area| area.settings.clear != ClearedLayers::NONE)
    }

    /// The share of a layer's plants that it hides at `xz`.
    pub fn cleared_share(&self, layer: LayerId, xz: Vec2) -> f32 {
        match &self.source {
            FootprintSource::Area(area) if area.settings.clear.includes(layer) => self.weight(xz),
            FootprintSource::Area(_) => 0.0,
            FootprintSource::Pad { pad, .. } => {
                f32::from(self.outline.distance_outside(xz, pad.margin + ON_OUTLINE_M) <= pad.margin)
            }
        }
    }

    /// Whether it hides a plant of `layer` that stands at `xz`.
    pub fn clears(&self, layer: LayerId, xz: Vec2) -> bool {
        let lot = ((xz - self.outline.min) / CLEARING_LOT_M).floor().as_ivec2().as_uvec2();
        unit(hash_at(layer.0, lot)) < self.cleared_share(layer, xz)
    }

    fn find_level(&self, sculpted: &Terrain, earlier: &[Arc<Self>]) -> Option<f32> {
        let under: Vec<&Arc<Self>> = earlier.iter().filter(|other| other.overlaps(self.samples.grown(1))).collect();
        let sample_xz = |sample: UVec2| sample.as_vec2() * sculpted.spacing_m();
        let sample_height = |sample: UVec2| {
            under.iter().fold(sculpted.sample(sample), |height, other| other.graded(sample_xz(sample), height))
        };
        let height_at = |xz: Vec2| {
            let quad = sculpted.quad_at(xz);
            let t = (xz / sculpted.spacing_m() - quad.as_vec2()).clamp(Vec2::ZERO, Vec2::ONE);
            let row =
                |z: u32| sample_height(quad + uvec2(0, z)) * (1.0 - t.x) + sample_height(quad + uvec2(1, z)) * t.x;
            row(0) * (1.0 - t.y) + row(1) * t.y
        };
        match &self.source {
            FootprintSource::Pad { object, .. } if object.pose.grounded => Some(height_at(object.pose.at)),
            FootprintSource::Pad { object, .. } => Some(object.pose.y),
            FootprintSource::Area(area) => match area.settings.flatten {
                Flatten::No => None,
                Flatten::ToHeight(height) => Some(height),
                Flatten::ToMean => {
                    let inside = self.survey().filter(|&xz| sculpted.contains(xz) && self.outline.contains(xz));
                    let heights: Vec<f64> = inside.map(|xz| height_at(xz).into()).collect();
                    let mean = heights.iter().sum::<f64>() / heights.len() as f64;
                    Some(if heights.is_empty() { height_at(area.settings.points[0]) } else { mean as f32 })
                }
            },
        }
    }

    fn greatest_depth_m(&self) -> f32 {
        self.survey().map(|xz| self.outline.depth(xz)).fold(0.0, f32::max)
    }

    /// Points spread evenly over the box around the outline.
    fn survey(&self) -> impl Iterator<Item = Vec2> {
        let step = (self.outline.max - self.outline.min) / SURVEY_POINTS as f32;
        GridRect::from_size(UVec2::splat(SURVEY_POINTS))
            .coords()
            .map(move |at| self.outline.min + (at.as_vec2() + 0.5) * step)
    }
}

/// The box around an object's mesh, seen from above, and turned with it.
fn outline_of(object: &Object, mesh_bounds: Aabb) -> Outline {
    let pose = object.pose;
    let (min, max) = mesh_bounds.map_box();
    // Seen from above, a positive turn about +Y takes +X to -Z.
    let turn = Vec2::from_angle(-pose.rotation.y.to_radians());
    let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
    Outline::new(corners.map(|corner| pose.at + turn.rotate(corner * vec2(pose.scale.x, pose.scale.z))).into())
}
