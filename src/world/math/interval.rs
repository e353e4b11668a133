//! The range of a rule, either end of which may be open.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::world::limits::{Invalid, Limit};

/// Scripts write it as `[min, max]`, with `null` for an open end.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "[Option<f32>; 2]", into = "[Option<f32>; 2]")]
pub struct Interval {
    pub min: Option<f32>,
    pub max: Option<f32>,
}

impl Interval {
    pub const ALL: Self = Self { min: None, max: None };

    pub const fn between(min: f32, max: f32) -> Self {
        Self { min: Some(min), max: Some(max) }
    }

    pub const fn at_least(min: f32) -> Self {
        Self { min: Some(min), max: None }
    }

    pub const fn at_most(max: f32) -> Self {
        Self { min: None, max: Some(max) }
    }

    /// Both ends, with those of `limit` in place of open ones.
    pub fn ends_within(self, limit: Limit) -> [f32; 2] {
        [self.min.unwrap_or(limit.min), self.max.unwrap_or(limit.max)]
    }

    /// Passes each closed end through `change`.
    pub fn map(self, change: impl Fn(f32) -> f32) -> Self {
        Self { min: self.min.map(&change), max: self.max.map(&change) }
    }

    /// How far inside `value` lies, from the nearer closed end. It is negative outside.
    #[inline]
    pub fn depth_of(self, value: f32) -> f32 {
        let above_min = value - self.min.unwrap_or(f32::NEG_INFINITY);
        let below_max = self.max.unwrap_or(f32::INFINITY) - value;
        above_min.min(below_max)
    }

    /// Opens each end that is at `limit`: nothing lies beyond it, so it is no edge to fade towards.
    #[inline]
    pub fn opened_at(self, limit: Limit) -> Self {
        Self { min: self.min.filter(|&min| min > limit.min), max: self.max.filter(|&max| max < limit.max) }
    }

    pub fn check(self, limit: Limit) -> Result<(), Invalid> {
        limit.check_pair(self.ends_within(limit))
    }
}

impl From<[Option<f32>; 2]> for Interval {
    fn from([min, max]: [Option<f32>; 2]) -> Self {
        Self { min, max }
    }
}

impl From<Interval> for [Option<f32>; 2] {
    fn from(interval: Interval) -> Self {
        [interval.min, interval.max]
    }
}
