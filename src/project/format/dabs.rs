//! The records of a live layer's brush work.

use std::sync::Arc;

use bytemuck::{Pod, Zeroable};

use crate::world::{AtlasCellChoice, Brush, BrushPicture, BrushRegion, BrushShape, Dab, DabEffect};

const EVERYWHERE: u32 = 0;
const ROUND: u32 = 1;
const SQUARE: u32 = 2;
/// This and what follows are the layer's brush pictures, in order.
const FIRST_PICTURE: u32 = 3;
const RANDOM_CELL: u32 = u32::MAX;

#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C)]
pub struct DabRecord {
    stroke: u32,
    effect: u32,
    /// The effect's density, share or octaves.
    amount: f32,
    /// For paint.
    over: f32,
    atlas_cell: u32,
    shape: u32,
    centre: [f32; 2],
    radius: f32,
    hardness: f32,
    axis: [f32; 2],
    pressure: f32,
}

impl DabRecord {
    pub fn new(Dab { region, effect, stroke }: &Dab, pictures: &[Arc<BrushPicture>]) -> Self {
        let over = if let DabEffect::Paint { over, .. } = *effect { over } else { 0.0 };
        let (effect, amount, choice) = match *effect {
            DabEffect::Paint { density, atlas_cell, .. } => (0, density, Some(atlas_cell)),
            DabEffect::Thin { share } => (1, share, None),
            DabEffect::SetCell(atlas_cell) => (2, 0.0, Some(atlas_cell)),
            DabEffect::Resize { octaves } => (3, octaves, None),
            DabEffect::ResetSize => (4, 0.0, None),
            DabEffect::Reset => (5, 0.0, None),
        };
        let atlas_cell = if let Some(AtlasCellChoice::Index(index)) = choice { index } else { RANDOM_CELL };
        let everywhere =
            Self { stroke: *stroke, effect, amount, over, atlas_cell, shape: EVERYWHERE, ..Self::default() };
        let BrushRegion::Dab { brush: Brush { radius_m, hardness, shape, axis }, centre, pressure } = region else {
            return everywhere;
        };
        let shape = match shape {
            BrushShape::Round => ROUND,
            BrushShape::Square => SQUARE,
            BrushShape::Picture(own) => {
                FIRST_PICTURE + pictures.iter().take_while(|other| *other != own).count() as u32
            }
        };
        Self {
            shape,
            centre: centre.to_array(),
            radius: *radius_m,
            hardness: *hardness,
            axis: axis.to_array(),
            pressure: *pressure,
            ..everywhere
        }
    }

    /// `None` if it names an effect or a picture that there is not.
    pub fn load(self, pictures: &[Arc<BrushPicture>]) -> Option<Dab> {
        let Self { stroke, effect, amount, over, atlas_cell, shape, centre, radius, hardness, axis, pressure } = self;
        let atlas_cell =
            if atlas_cell == RANDOM_CELL { AtlasCellChoice::Random } else { AtlasCellChoice::Index(atlas_cell) };
        let effect = match effect {
            0 => DabEffect::Paint { density: amount, atlas_cell, over },
            1 => DabEffect::Thin { share: amount },
            2 => DabEffect::SetCell(atlas_cell),
            3 => DabEffect::Resize { octaves: amount },
            4 => DabEffect::ResetSize,
            5 => DabEffect::Reset,
            _ => return None,
        };
        let shape = match shape {
            EVERYWHERE => return Some(Dab { region: BrushRegion::Everywhere, effect, stroke }),
            ROUND => BrushShape::Round,
            SQUARE => BrushShape::Square,
            _ => BrushShape::Picture(Arc::clone(pictures.get((shape - FIRST_PICTURE) as usize)?)),
        };
        let brush = Brush { radius_m: radius, hardness, shape, axis: axis.into() };
        Some(Dab { region: BrushRegion::Dab { brush, centre: centre.into(), pressure }, effect, stroke })
    }
}
