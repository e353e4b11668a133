//! The Terrain and Ground tabs' tools.

use eframe::egui::Modifiers;

use super::Tool;
use crate::edit::{Brush, BrushAction, Erosion, GroundBrush, Sculpt, SculptTool};
use crate::world::{GroundLayer, LayerId};

pub struct TerrainToolSettings {
    pub tool: SculptTool,
    pub brush: Brush,
    /// The strength of raising and lowering, of the stamp, and of the tools that go a share of the way.
    pub rise_m: f32,
    pub stamp_m: f32,
    pub share: f32,
    pub height_m: f32,
    /// Whether the next click reads `height_m` from the ground.
    pub is_picking: bool,
    pub step_m: f32,
    pub erosion: Erosion,
}

impl TerrainToolSettings {
    pub fn new(radius_m: f32) -> Self {
        Self {
            tool: SculptTool::Raise,
            brush: Brush::round(radius_m, 0.0),
            rise_m: radius_m / 32.0,
            stamp_m: radius_m / 2.0,
            share: 0.5,
            height_m: 0.0,
            is_picking: false,
            step_m: (radius_m / 4.0).max(0.1),
            erosion: Erosion::default(),
        }
    }

    /// `None` for the tools that always act in full.
    pub fn strength_mut(&mut self) -> Option<&mut f32> {
        match self.tool {
            SculptTool::Raise | SculptTool::Lower => Some(&mut self.rise_m),
            SculptTool::Stamp => Some(&mut self.stamp_m),
            SculptTool::Ramp | SculptTool::Hole | SculptTool::FillHole => None,
            _ => Some(&mut self.share),
        }
    }

    pub fn tool(&self, modifiers: Modifiers) -> Tool {
        use SculptTool::*;
        let (tool, strength) = match (self.tool, modifiers.command) {
            _ if modifiers.shift => (Smooth, self.share),
            (SetHeight, inverted) if inverted || self.is_picking => return Tool::PickHeight,
            (Raise, false) | (Lower, true) => (Raise, self.rise_m),
            (Raise, true) | (Lower, false) => (Lower, self.rise_m),
            (Hole, false) | (FillHole, true) => (Hole, 1.0),
            (Hole, true) | (FillHole, false) => (FillHole, 1.0),
            (Stamp, inverted) => (Stamp, if inverted { -self.stamp_m } else { self.stamp_m }),
            (Ramp, _) => (Ramp, 1.0),
            (tool, _) => (tool, self.share),
        };
        let sculpt = Sculpt {
            tool,
            strength,
            height: (tool == SetHeight).then_some(self.height_m),
            step: Some(self.step_m),
            kind: self.erosion,
        };
        Tool::Brush(BrushAction::Sculpt(sculpt), self.brush.clone())
    }

    pub fn hint(&self) -> &'static str {
        match self.tool {
            SculptTool::Raise => "Drag to raise  ·  Ctrl lowers  ·  Shift smooths  ·  [ and ] size the brush",
            SculptTool::Lower => "Drag to lower  ·  Ctrl raises  ·  Shift smooths  ·  [ and ] size the brush",
            SculptTool::Smooth => "Drag to smooth  ·  [ and ] size the brush",
            SculptTool::Flatten => "Drag to level the ground to where you start  ·  Shift smooths",
            SculptTool::SetHeight if self.is_picking => "Click the ground to take its height",
            SculptTool::SetHeight => "Drag to bring the ground to the height  ·  Ctrl+click picks the height",
            SculptTool::Ramp => "Drag from one end of the ramp to the other",
            SculptTool::Terrace => "Drag to cut steps into slopes  ·  Shift smooths",
            SculptTool::Noise => "Drag to roughen  ·  Shift smooths",
            SculptTool::Stamp => "Click to stamp the brush's shape, and drag to move it  ·  Ctrl stamps downwards",
            SculptTool::Erode => "Drag to erode  ·  Shift smooths",
            SculptTool::Hole => "Drag to cut a hole  ·  Ctrl fills",
            SculptTool::FillHole => "Drag to fill holes  ·  Ctrl cuts",
        }
    }
}

pub struct GroundToolSettings {
    pub layer: Option<LayerId>,
    pub brush: Brush,
    pub strength: f32,
    pub shows_rules: bool,
}

impl GroundToolSettings {
    pub fn new(radius_m: f32, layer: Option<LayerId>) -> Self {
        Self { layer, brush: Brush::round(radius_m, 0.3), strength: 0.5, shows_rules: false }
    }

    pub fn tool(&self, layer: &GroundLayer, modifiers: Modifiers) -> Tool {
        let mode = match modifiers {
            Modifiers { command: true, .. } => GroundBrush::Erase,
            Modifiers { shift: true, .. } if layer.settings.live_rules().is_some() => GroundBrush::Reset,
            _ => GroundBrush::Paint,
        };
        let action = BrushAction::PaintGround { ground: layer.id, strength: self.strength, mode };
        Tool::Brush(action, self.brush.clone())
    }
}
