//! What an area grows.

use eframe::egui::Ui;

use crate::app::tools::brush_density;
use crate::app::ui::fields;
use crate::world::limits::{self, Limit};
use crate::world::{Crop, CropRows, World};

/// For a biome.
pub const DENSITY_FACTOR: Limit = Limit { min: 0.01, max: 10.0, unit: " ×", name: "density" };

pub fn show(ui: &mut Ui, world: &World, crop: &mut Option<Crop>) {
    let layers = world.layers.iter().map(|layer| ((Some(layer.id), None), layer.name().to_owned()));
    let biomes = world.biomes.iter().map(|biome| ((None, Some(biome.id)), format!("{} (biome)", biome.name)));
    let sources: Vec<_> = [((None, None), "Nothing".to_owned())].into_iter().chain(layers).chain(biomes).collect();
    let mut values = crop.unwrap_or_default();
    let mut source = (values.layer, values.biome);
    fields::list(
        ui,
        "Grow",
        &mut source,
        &sources.iter().map(|(source, name)| (*source, name.as_str())).collect::<Vec<_>>(),
    );
    if source != (values.layer, values.biome) {
        (values.layer, values.biome) = source;
        values.density = None;
    }

    let is_growing = source != (None, None);
    let usual = values.layer.and_then(|id| world.layer(id)).map_or(1.0, brush_density);
    let mut density = values.density.unwrap_or(usual);
    ui.add_enabled_ui(is_growing && values.rows.is_none(), |ui| {
        let limit = if values.biome.is_some() { DENSITY_FACTOR } else { limits::DENSITY };
        fields::number(ui, "Density", &mut density, limit);
    });
    ui.add_enabled_ui(is_growing, |ui| {
        fields::optional(ui, "In Rows", &mut values.rows, CropRows::default(), |ui, rows| {
            let width = fields::share(ui, 3);
            ui.spacing_mut().button_padding.x = 2.0;
            fields::number_box(ui, width, "Rows Apart", &mut rows.apart, limits::ROW_STEP)
                .on_hover_text("From one row to the next");
            fields::number_box(ui, width, "Row Step", &mut rows.step, limits::ROW_STEP)
                .on_hover_text("From one plant to the next");
            fields::number_box(ui, width, "Row Angle", &mut rows.angle, limits::ANGLE)
                .on_hover_text("At 0 the rows run west to east");
        });
    });
    // A density that a script left out stays out until it is needed.
    if density != values.density.unwrap_or(usual) || (values.layer.is_some() && values.rows.is_none()) {
        values.density = Some(density);
    }
    *crop = is_growing.then_some(values);
}
