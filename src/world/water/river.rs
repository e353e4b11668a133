//! A river's spline and its sizes.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::world::limits::{self, Invalid, Limit, require};
use crate::world::random::smoothstep;
use crate::world::{LayerId, RiverId, Spline};

const MAX_POINTS: usize = 10_000;

/// A width or a depth, in metres.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or a list with one for each point")]
pub enum RiverMeasure {
    Even(f32),
    AtEachPoint(Vec<f32>),
}

impl RiverMeasure {
    pub fn at_point(&self, point: usize) -> f32 {
        let values = self.values();
        values.get(point).or(values.last()).copied().unwrap_or_default()
    }

    /// A `share` of the way from a point to the next.
    pub fn between(&self, point: usize, share: f32) -> f32 {
        let from = self.at_point(point);
        from + (self.at_point(point + 1) - from) * smoothstep(share)
    }

    pub fn values(&self) -> &[f32] {
        match self {
            Self::Even(value) => std::slice::from_ref(value),
            Self::AtEachPoint(values) => values,
        }
    }

    /// Gives one of `count` points a value of its own.
    pub fn set_at_point(&mut self, point: usize, count: usize, value: f32) {
        let values = (0..count).map(|other| if other == point { value } else { self.at_point(other) });
        *self = Self::AtEachPoint(values.collect());
    }

    pub fn map(&self, change: impl Fn(f32) -> f32) -> Self {
        match self {
            Self::Even(value) => Self::Even(change(*value)),
            Self::AtEachPoint(values) => Self::AtEachPoint(values.iter().copied().map(change).collect()),
        }
    }

    fn check(&self, limit: Limit, points: usize) -> Result<(), Invalid> {
        let count = self.values().len();
        require(matches!(self, Self::Even(_)) || count == points, || {
            format!("{} must be one number, or one for each of the river's {points} points, not {count}", limit.name)
        })?;
        self.values().iter().try_for_each(|&value| limit.check(value))
    }
}

/// The fields are the keys of scripts and of exports.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct RiverSettings {
    pub name: String,
    /// From its source to its mouth.
    #[schemars(with = "Vec<[f32; 2]>")]
    pub points: Vec<Vec2>,
    pub width: RiverMeasure,
    pub depth: RiverMeasure,
    /// 0 runs straight from point to point, and 0.5 is a smooth curve.
    pub curvature: f32,
    /// How far each bank wanders in and out between two points, as a share of half the width.
    pub irregularity: f32,
    /// The least metres over which each bank climbs from the water to the ground. A deep cut takes more.
    pub bank: f32,
    /// The metres beside the water in which plants are hidden too.
    pub clearance: f32,
    /// The ground layer that is painted on its bed.
    pub ground: Option<LayerId>,
    /// Kept by cropping, so that the river stays at its heights. Each is a place where it enters the terrain, with a
    /// `y` that its water is no higher than.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[schemars(with = "Vec<[f32; 3]>")]
    pub inflows: Vec<Vec3>,
}

impl Default for RiverSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            points: Vec::new(),
            width: RiverMeasure::Even(6.0),
            depth: RiverMeasure::Even(1.0),
            curvature: 0.5,
            irregularity: 0.3,
            bank: 4.0,
            clearance: 0.5,
            ground: None,
            inflows: Vec::new(),
        }
    }
}

impl RiverSettings {
    pub fn check(&self) -> Result<(), Invalid> {
        limits::check_name(&self.name)?;
        require(self.points.len() <= MAX_POINTS, || format!("a river has at most {MAX_POINTS} points"))?;
        self.points.iter().flat_map(Vec2::to_array).try_for_each(|metres| limits::COORDINATE.check(metres))?;
        let inflows = limits::COORDINATE.named("inflows");
        self.inflows.iter().flat_map(Vec3::to_array).try_for_each(|metres| inflows.check(metres))?;
        self.width.check(limits::RIVER_WIDTH, self.points.len())?;
        self.depth.check(limits::RIVER_DEPTH, self.points.len())?;
        limits::SHARE.named("curvature").check(self.curvature)?;
        limits::SHARE.named("irregularity").check(self.irregularity)?;
        limits::RIVER_BANK.check(self.bank)?;
        limits::RIVER_BANK.named("clearance").check(self.clearance)
    }

    pub fn spline(&self) -> Spline<'_> {
        Spline { points: &self.points, curvature: self.curvature, is_loop: false }
    }

    /// The new point takes its sizes from those beside it.
    pub fn insert_point(&mut self, index: usize, xz: Vec2) {
        self.points.insert(index, xz);
        for measure in [&mut self.width, &mut self.depth] {
            let value = measure.at_point(index.saturating_sub(1)).midpoint(measure.at_point(index));
            if let RiverMeasure::AtEachPoint(values) = measure {
                values.insert(index, value);
            }
        }
    }

    pub fn remove_point(&mut self, index: usize) {
        self.points.remove(index);
        for measure in [&mut self.width, &mut self.depth] {
            match measure {
                RiverMeasure::AtEachPoint(values) if values.len() > 1 => _ = values.remove(index),
                _ => *measure = RiverMeasure::Even(measure.at_point(0)),
            }
        }
    }

    /// Makes it flow the other way.
    pub fn reverse(&mut self) {
        self.points.reverse();
        self.inflows.clear();
        for measure in [&mut self.width, &mut self.depth] {
            if let RiverMeasure::AtEachPoint(values) = measure {
                values.reverse();
            }
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct River {
    pub id: RiverId,
    pub settings: Arc<RiverSettings>,
}

impl River {
    /// A river that is yet to be added to a world.
    pub fn new(settings: RiverSettings) -> Self {
        Self { id: RiverId::default(), settings: Arc::new(settings) }
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }
}
