//! The Terrain tab.

use eframe::egui::Ui;

use super::{brush_fields, button_row};
use crate::app::ui::fields;
use crate::app::ui::icons::Icon;
use crate::app::ui::widgets::{self, Tile};
use crate::app::{Command, Desk};
use crate::edit::SculptTool;

impl Tile for SculptTool {
    fn describe(self) -> (Icon, &'static str, &'static str) {
        let (icon, tip) = match self {
            Self::Raise => (Icon::Raise, "Build the ground up"),
            Self::Lower => (Icon::Lower, "Dig the ground down"),
            Self::Smooth => (Icon::Smooth, "Even out bumps"),
            Self::Flatten => (Icon::Flatten, "Level the ground to where the stroke starts"),
        };
        (icon, self.label(), tip)
    }
}

pub fn show(ui: &mut Ui, desk: &mut Desk) {
    widgets::section(ui, "Tool", true, |ui| {
        let settings = &mut desk.bench.terrain;
        widgets::tiles(
            ui,
            &mut settings.tool,
            &[SculptTool::Raise, SculptTool::Lower, SculptTool::Smooth, SculptTool::Flatten],
            4,
        );
        brush_fields(ui, &mut settings.brush);
        let limit = settings.tool.strength_limit();
        fields::number(ui, "Strength", settings.strength_mut(), limit)
            .on_hover_text("The effect of one dab, at its centre");
    });
    widgets::section(ui, "Whole Terrain", true, |ui| {
        let (terrain, range) = (&desk.world.terrain, desk.world.terrain.range());
        fields::row(ui, "Samples", |ui| {
            ui.label(format!(
                "{} × {}, {} m apart",
                terrain.samples().x,
                terrain.samples().y,
                (terrain.spacing_m() * 100.0).round() / 100.0
            ))
        });
        fields::row(ui, "Extent", |ui| ui.label(widgets::extent(terrain)));
        fields::row(ui, "Heights", |ui| ui.label(format!("{:.1} to {:.1} m", range.min, range.max)));
        if button_row(ui, &[("Import Heightmap…", "Replace the ground, and keep what stands on it")]).is_some() {
            desk.command(Command::ImportHeightmap);
        }
    });
}
