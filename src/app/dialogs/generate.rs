//! The dialogs that change the whole terrain: generate, erode and resize.

use eframe::egui::{TextureHandle, Ui, vec2};
use glam::{UVec2, Vec2};

use super::{Dialog, Flow, PREVIEW_SIDE, beside_preview, confirm, preview_frame};
use crate::app::derived::Derived;
use crate::app::ui::{fields, widgets};
use crate::app::{Desk, previews};
use crate::edit::{Edit, Erode, Erosion, Generate, Landform, TerrainEdit};
use crate::world::Terrain;
use crate::world::limits::{self, Limit};

/// A relief map of what a generator makes, kept up to date in the background.
#[derive(Default)]
pub(super) struct LandPreview(Derived<(Generate, Vec2), Option<TextureHandle>>);

impl LandPreview {
    pub fn show(&mut self, ui: &mut Ui, generate: Generate, extent_m: Vec2) {
        let (frame, context) = (preview_frame(ui, vec2(PREVIEW_SIDE, PREVIEW_SIDE), "").rect, ui.ctx().clone());
        self.0.update(ui.ctx(), &(generate, extent_m), move |(generate, extent_m), progress| {
            let spacing_m = limits::SPACING.clamp(extent_m.max_element() / 384.0);
            let terrain = generate
                .terrain((extent_m / spacing_m).round().as_uvec2().max(UVec2::ONE) + 1, spacing_m, progress)
                .ok()?;
            Some(previews::texture(&context, &previews::relief_map(&terrain, None, 384)))
        });
        self.0.latest().into_iter().flatten().for_each(|map| widgets::picture(ui, frame, map, 0, 1));
    }
}

pub(super) fn seed_field(ui: &mut Ui, seed: &mut u32) {
    fields::row(ui, "Seed", |ui| {
        fields::number_box(
            ui,
            ui.available_width() - 90.0,
            "Seed",
            seed,
            Limit { min: 0.0, max: 1e9, unit: "", name: "seed" },
        );
        *seed += u32::from(super::plain_button(ui, "Another"));
    });
}

pub struct GenerateDialog {
    generate: Generate,
    preview: LandPreview,
}

impl Default for GenerateDialog {
    fn default() -> Self {
        Self { generate: Generate::new(Landform::Hills, 1), preview: LandPreview::default() }
    }
}

impl Dialog for GenerateDialog {
    fn title(&self) -> &str {
        "Generate Terrain"
    }

    fn width(&self) -> f32 {
        680.0
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Flow {
        let (generate, extent_m) = (&mut self.generate, desk.world.terrain.extent_m());
        beside_preview(ui, |ui, preview| {
            let mut kind = generate.kind;
            fields::list(ui, "Landform", &mut kind, &Landform::ALL.map(|kind| (kind, kind.label())));
            if kind != generate.kind {
                *generate = Generate::new(kind, generate.seed);
            }
            seed_field(ui, &mut generate.seed);
            let (wavelength, relief, octaves, roughness) = generate.resolved(extent_m);
            fields::number(ui, "Feature Size", generate.wavelength.insert(wavelength), limits::WAVELENGTH);
            fields::number(ui, "Relief", generate.relief.insert(relief), limits::RELIEF)
                .on_hover_text("From the lowest ground to the highest");
            fields::number(ui, "Octaves", generate.octaves.insert(octaves), limits::OCTAVES);
            fields::number(ui, "Roughness", generate.roughness.insert(roughness), limits::SHARE);
            widgets::note(
                ui,
                "This replaces the ground and keeps what stands on it. Erode it afterwards for valleys and scree.",
            );
            self.preview.show(preview, *generate, extent_m);
        });
        confirm(ui, "Generate", Some(*generate), |generate| desk.edit(Edit::Terrain(TerrainEdit::Generate(generate))))
    }
}

#[derive(Default)]
pub struct ErodeDialog(Erode);

impl Dialog for ErodeDialog {
    fn title(&self) -> &str {
        "Erode Terrain"
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Flow {
        let erode = &mut self.0;
        fields::choice(ui, "Erosion", &mut erode.kind, &Erosion::ALL.map(|kind| (kind, kind.label())));
        fields::number(ui, "Steps", &mut erode.steps, limits::EROSION_STEPS);
        fields::number(ui, "Strength per Step", &mut erode.strength, limits::SHARE);
        fields::number(ui, "Coarseness", &mut erode.scale, limits::EROSION_SCALE.in_unit(" ×"))
            .on_hover_text("Larger is faster, and cuts broader shapes");
        fields::number(ui, "Scree Slope", &mut erode.talus, limits::ROAD_SLOPE)
            .on_hover_text("The steepest slope that loose rock holds");
        widgets::note(
            ui,
            match erode.kind {
                Erosion::Rivers => "Cuts branching valleys, and leaves a flow map for rules to use.",
                Erosion::Thermal => "Crumbles cliffs into scree.",
                Erosion::Sediment => "Carries soil down to valley floors, and leaves a deposit map for rules to use.",
            },
        );
        confirm(ui, "Start", Some(*erode), |erode| desk.edit(Edit::Terrain(TerrainEdit::Erode(erode))))
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Change {
    Samples,
    Edges,
    Spacing,
    Heights,
}

pub struct ResizeDialog {
    change: Change,
    samples: [u32; 2],
    edges: [i32; 4],
    spacing_m: f32,
    heights: [f32; 2],
}

impl ResizeDialog {
    pub fn new(terrain: &Terrain) -> Self {
        let heights = [terrain.range().min, terrain.range().max];
        Self {
            change: Change::Samples,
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

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Flow {
        let changes = [
            (Change::Samples, "Resample"),
            (Change::Edges, "Crop or Extend"),
            (Change::Spacing, "Stretch"),
            (Change::Heights, "Rescale Heights"),
        ];
        ui.horizontal(|ui| fields::segments(ui, &mut self.change, &changes));
        ui.add_space(8.0);
        let (edit, note) = match self.change {
            Change::Samples => {
                fields::numbers(ui, "Size", ["X", "Z"], &mut self.samples, limits::SAMPLES.in_unit(" samples"));
                (TerrainEdit::Resample(self.samples.into()), "The same land, with more or fewer samples.")
            }
            Change::Edges => {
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
            Change::Spacing => {
                fields::number(ui, "Spacing", &mut self.spacing_m, limits::SPACING);
                (
                    TerrainEdit::SetSpacing(self.spacing_m),
                    "Stretches the map. Everything on it moves along, and keeps its own size.",
                )
            }
            Change::Heights => {
                fields::range(ui, "Heights", &mut self.heights, limits::HEIGHT);
                (
                    TerrainEdit::Rescale(self.heights),
                    "The lowest and highest ground. Water, objects and altitude rules follow.",
                )
            }
        };
        widgets::note(ui, note);
        confirm(ui, "Apply", Some(edit), |edit| desk.edit(Edit::Terrain(edit)))
    }
}
