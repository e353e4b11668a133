//! Areas and pads: outlines that shape, paint, clear and plant the ground, and leave no trace when they move.

mod crop;
mod footprint;
mod stamp;

use std::sync::Arc;

use glam::{DVec2, Vec2};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub use self::crop::{Crop, CropRows, RowLattice};
pub use self::footprint::{Footprint, FootprintSource};
pub use self::stamp::{Stamp, StampShape};
use crate::world::limits::{self, Invalid, require};
use crate::world::shorthand::FlagOr;
use crate::world::{AreaId, LayerId, Outline, Picture, Spline};

const MAX_POINTS: usize = 10_000;
/// A curved side is this many straight pieces.
const PIECES_PER_CURVED_SIDE: u8 = 16;

#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Option<FlagOr<f32>>", into = "Option<FlagOr<f32>>")]
pub enum Flatten {
    #[default]
    No,
    /// To the mean height of the ground inside the outline.
    ToMean,
    ToHeight(f32),
}

impl From<Option<FlagOr<f32>>> for Flatten {
    fn from(key: Option<FlagOr<f32>>) -> Self {
        match key {
            None | Some(FlagOr::Flag(false)) => Self::No,
            Some(FlagOr::Flag(true)) => Self::ToMean,
            Some(FlagOr::Value(height)) => Self::ToHeight(height),
        }
    }
}

impl From<Flatten> for Option<FlagOr<f32>> {
    fn from(flatten: Flatten) -> Self {
        Some(match flatten {
            Flatten::No => FlagOr::Flag(false),
            Flatten::ToMean => FlagOr::Flag(true),
            Flatten::ToHeight(height) => FlagOr::Value(height),
        })
    }
}

/// Whose plants an area hides.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(from = "Option<FlagOr<Vec<LayerId>>>", into = "Option<FlagOr<Vec<LayerId>>>")]
pub enum ClearedLayers {
    All,
    Only(Vec<LayerId>),
}

impl ClearedLayers {
    pub const NONE: Self = Self::Only(Vec::new());

    pub fn includes(&self, layer: LayerId) -> bool {
        match self {
            Self::All => true,
            Self::Only(layers) => layers.contains(&layer),
        }
    }

    /// Those that it names one by one.
    pub fn named(&self) -> &[LayerId] {
        if let Self::Only(layers) = self { layers } else { &[] }
    }
}

impl From<Option<FlagOr<Vec<LayerId>>>> for ClearedLayers {
    fn from(key: Option<FlagOr<Vec<LayerId>>>) -> Self {
        match key {
            None | Some(FlagOr::Flag(false)) => Self::NONE,
            Some(FlagOr::Flag(true)) => Self::All,
            Some(FlagOr::Value(layers)) => Self::Only(layers),
        }
    }
}

impl From<ClearedLayers> for Option<FlagOr<Vec<LayerId>>> {
    fn from(cleared: ClearedLayers) -> Self {
        Some(match cleared {
            ClearedLayers::All => FlagOr::Flag(true),
            ClearedLayers::Only(layers) => FlagOr::Value(layers),
        })
    }
}

/// The fields are the keys of scripts. The ground is flattened first, then raised, then stamped.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AreaSettings {
    pub name: String,
    /// With fewer than three, the area does nothing.
    #[schemars(with = "Vec<[f32; 2]>")]
    pub points: Vec<Vec2>,
    /// 0 gives straight sides, and 0.5 a smooth curve.
    pub curvature: f32,
    /// The metres outside the outline over which its effects die away.
    pub fade: f32,
    /// A hidden area does nothing.
    pub visible: bool,
    pub flatten: Flatten,
    /// Metres; below zero it digs.
    pub raise: f32,
    pub stamp: Option<Stamp>,
    /// The ground layer that is painted on it.
    pub ground: Option<LayerId>,
    pub clear: ClearedLayers,
    pub grow: Option<Crop>,
}

impl Default for AreaSettings {
    fn default() -> Self {
        Self {
            name: String::new(),
            points: Vec::new(),
            curvature: 0.0,
            fade: 0.0,
            visible: true,
            flatten: Flatten::No,
            raise: 0.0,
            stamp: None,
            ground: None,
            clear: ClearedLayers::NONE,
            grow: None,
        }
    }
}

impl AreaSettings {
    pub fn check(&self) -> Result<(), Invalid> {
        limits::check_name(&self.name)?;
        require(self.points.len() <= MAX_POINTS, || format!("an area has at most {MAX_POINTS} points"))?;
        self.points.iter().flat_map(Vec2::to_array).try_for_each(|metres| limits::COORDINATE.check(metres))?;
        limits::SHARE.named("curvature").check(self.curvature)?;
        limits::AREA_FADE.check(self.fade)?;
        if let Flatten::ToHeight(height) = self.flatten {
            limits::HEIGHT.named("flatten").check(height)?;
        }
        limits::AREA_RISE.check(self.raise)?;
        self.grow.map_or(Ok(()), Crop::check)?;
        self.stamp.map_or(Ok(()), |stamp| limits::AREA_RISE.named("stamp.height").check(stamp.height))
    }

    pub fn is_active(&self) -> bool {
        self.visible && self.points.len() >= 3
    }

    pub fn spline(&self) -> Spline<'_> {
        Spline { points: &self.points, curvature: self.curvature, is_loop: self.points.len() >= 3 }
    }

    pub fn outline(&self) -> Outline {
        if self.curvature == 0.0 {
            return Outline::new(self.points.clone());
        }
        let shares = (0..PIECES_PER_CURVED_SIDE).map(|piece| f32::from(piece) / f32::from(PIECES_PER_CURVED_SIDE));
        let side = |span: usize| shares.clone().map(move |share| self.spline().at(span, share));
        Outline::new((0..self.points.len()).flat_map(side).collect())
    }

    /// The mean of its points, which stays the mean when they are moved, turned or scaled together.
    pub fn middle(&self) -> Vec2 {
        let sum: DVec2 = self.points.iter().map(|point| point.as_dvec2()).sum();
        (sum / self.points.len().max(1) as f64).as_vec2()
    }

    pub fn rows(&self) -> Option<CropRows> {
        self.grow?.rows
    }

    /// Every place on the map that it holds: its points, and the corner of its rows.
    pub fn places_mut(&mut self) -> impl Iterator<Item = &mut Vec2> {
        self.points.iter_mut().chain(self.grow.as_mut().and_then(|crop| crop.rows.as_mut()?.from.as_mut()))
    }

    pub fn translate(&mut self, shift: Vec2) {
        for point in self.places_mut() {
            *point += shift;
        }
    }
}

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Area {
    pub id: AreaId,
    pub settings: Arc<AreaSettings>,
    /// The heights of a [`StampShape::Picture`], from [`Stamp::pack`].
    pub stamp_picture: Option<Arc<Picture>>,
}

impl Area {
    /// An area that is yet to be added to a world.
    pub fn new(settings: AreaSettings) -> Self {
        Self { settings: Arc::new(settings), ..Self::default() }
    }

    pub fn name(&self) -> &str {
        &self.settings.name
    }

    pub fn check(&self) -> Result<(), Invalid> {
        let wants_picture = self.settings.stamp.is_some_and(|stamp| stamp.shape == StampShape::Picture);
        require(!wants_picture || self.stamp_picture.is_some(), || {
            "a stamp of a picture needs a stamp_picture".into()
        })?;
        self.settings.check()
    }
}

/// Level, cleared ground under every object of a model. The fields are the keys of scripts.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Pad {
    /// Metres around the mesh's own box.
    pub margin: f32,
    /// The metres beyond that over which it blends into the ground.
    pub fade: f32,
}

impl Default for Pad {
    fn default() -> Self {
        Self { margin: 1.0, fade: 4.0 }
    }
}

impl Pad {
    pub fn check(self) -> Result<(), Invalid> {
        limits::PAD_MARGIN.check(self.margin)?;
        limits::PAD_MARGIN.named("pad.fade").check(self.fade)
    }
}
