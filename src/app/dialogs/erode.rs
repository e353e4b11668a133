//! Erodes the whole terrain.

use eframe::egui::Ui;

use super::{Dialog, Outcome, confirm};
use crate::app::EditorContext;
use crate::app::ui::{fields, widgets};
use crate::edit::{Erode, Erosion, TerrainEdit};
use crate::world::limits;

#[derive(Default)]
pub struct ErodeDialog(Erode);

impl Dialog for ErodeDialog {
    fn title(&self) -> &str {
        "Erode Terrain"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Outcome {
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
        confirm(ui, "Start", Some(*erode), |erode| cx.edit(TerrainEdit::Erode(erode)))
    }
}
