//! The Terrain tab's tools.

use eframe::egui::Modifiers;

use super::Tool;
use crate::edit::{Action, Brush, Sculpt, SculptTool};

pub struct TerrainSettings {
    pub tool: SculptTool,
    pub brush: Brush,
    /// The strength of the tools that measure it in metres, and of the others.
    pub rise_m: f32,
    pub share: f32,
}

impl TerrainSettings {
    pub fn new(radius_m: f32) -> Self {
        Self { tool: SculptTool::Raise, brush: Brush::round(radius_m, 0.0), rise_m: radius_m / 32.0, share: 0.5 }
    }

    pub fn strength_mut(&mut self) -> &mut f32 {
        if self.tool.strength_is_metres() { &mut self.rise_m } else { &mut self.share }
    }

    pub fn tool(&self, modifiers: Modifiers) -> Tool {
        let tool = match self.tool {
            _ if modifiers.shift => SculptTool::Smooth,
            SculptTool::Raise if modifiers.command => SculptTool::Lower,
            SculptTool::Lower if modifiers.command => SculptTool::Raise,
            tool => tool,
        };
        let strength = if tool.strength_is_metres() { self.rise_m } else { self.share };
        Tool::Brush(Action::Sculpt(Sculpt::new(tool, strength)), self.brush.clone())
    }

    pub fn hint(&self) -> &'static str {
        match self.tool {
            SculptTool::Raise => "Drag to raise  ·  Ctrl lowers  ·  Shift smooths  ·  [ and ] size the brush",
            SculptTool::Lower => "Drag to lower  ·  Ctrl raises  ·  Shift smooths  ·  [ and ] size the brush",
            SculptTool::Smooth => "Drag to smooth  ·  [ and ] size the brush",
            SculptTool::Flatten => "Drag to level the ground to where you start  ·  Shift smooths",
        }
    }
}
