//! Resamples, crops, extends or stretches the terrain.

use eframe::egui::Ui;

use super::{Dialog, Outcome, confirm};
use crate::app::EditorContext;
use crate::app::ui::{fields, widgets};
use crate::edit::TerrainEdit;
use crate::world::Terrain;
use crate::world::limits::{self, Limit};

#[derive(Clone, Copy, PartialEq)]
enum ResizeMode {
    Samples,
    Edges,
    Spacing,
    Heights,
}

pub struct ResizeDialog {
    change: ResizeMode,
    samples: [u32; 2],
    edges: [i32; 4],
    spacing_m: f32,
    heights: [f32; 2],
}

impl ResizeDialog {
    pub fn new(terrain: &Terrain) -> Self {
        let heights = [terrain.range().min, terrain.range().max];
        Self {
            change: ResizeMode::Samples,
            samples: terrain.samples().into(),
            edges: [0; 4],
            spacing_m: terrain.spacing_m(),
            heights,
        }
    }
}

impl Dialog for ResizeDialog {
    fn title(&self) -> &str {
        "Resize Terrain"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
        let changes = [
            (ResizeMode::Samples, "Resample"),
            (ResizeMode::Edges, "Crop or Extend"),
            (ResizeMode::Spacing, "Stretch"),
            (ResizeMode::Heights, "Rescale Heights"),
        ];
        ui.horizontal(|ui| fields::segments(ui, &mut self.change, &changes));
        ui.add_space(8.0);
        let (edit, note) = match self.change {
            ResizeMode::Samples => {
                fields::numbers(ui, "Size", ["X", "Z"], &mut self.samples, limits::SAMPLES.in_unit(" samples"));
                (TerrainEdit::Resample(self.samples.into()), "The same land, with more or fewer samples.")
            }
            ResizeMode::Edges => {
                for (name, edge) in ["West", "North", "East", "South"].into_iter().zip(&mut self.edges) {
                    fields::number(
                        ui,
                        name,
                        edge,
                        Limit { min: -limits::SAMPLES.max, unit: " samples", ..limits::SAMPLES },
                    );
                }
                (
                    TerrainEdit::MoveEdges(self.edges),
                    "Positive numbers extend. Negative ones crop, and remove the plants on what is cut off.",
                )
            }
            ResizeMode::Spacing => {
                fields::number(ui, "Spacing", &mut self.spacing_m, limits::SPACING);
                (
                    TerrainEdit::SetSpacing(self.spacing_m),
                    "Stretches the map. Everything on it moves along, and keeps its own size.",
                )
            }
            ResizeMode::Heights => {
                fields::range(ui, "Heights", &mut self.heights, limits::HEIGHT);
                (
                    TerrainEdit::Rescale(self.heights),
                    "The lowest and highest ground. Water, objects and altitude rules follow.",
                )
            }
        };
        widgets::note(ui, note);
        confirm(ui, "Apply", Some(edit), |edit| cx.edit(edit))
    }
}
