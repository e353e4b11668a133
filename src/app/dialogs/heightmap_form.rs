//! A heightmap's file and import options, beside a preview of the very terrain that they give.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use eframe::egui::{self, Rect, TextureHandle, Ui, vec2};

use super::{beside_preview, preview_frame, square_preview};
use crate::app::background::{BackgroundValue, ByAddress};
use crate::app::picker::FileQuery;
use crate::app::ui::file_field::FileField;
use crate::app::ui::{fields, theme, widgets};
use crate::app::{EditorContext, previews};
use crate::import::{self, HeightmapOptions, Raster, Turn, Units};
use crate::world::limits::{self, Limit};
use crate::world::{GridRect, Terrain};

const BINS: usize = 64;

/// A raster, with the heights that its values would have in metres by default, if they are elevations.
struct LoadedRaster {
    raster: Raster,
    elevations: Option<[f32; 2]>,
}

struct HeightmapPreview {
    terrain: Terrain,
    map: TextureHandle,
    histogram: [u32; BINS],
}

pub struct HeightmapForm {
    file: FileField,
    /// As typed; empty to have it worked out.
    raw_layout: String,
    options: HeightmapOptions,
    source: BackgroundValue<(PathBuf, String), Result<Arc<LoadedRaster>, String>>,
    preview: BackgroundValue<(ByAddress<LoadedRaster>, HeightmapOptions), Result<HeightmapPreview, String>>,
}

impl HeightmapForm {
    pub fn new(path: Option<&Path>) -> Self {
        let source = BackgroundValue::default();
        let preview = BackgroundValue::default();
        Self {
            file: FileField::new(path),
            raw_layout: String::new(),
            options: HeightmapOptions::default(),
            source,
            preview,
        }
    }

    /// The terrain, once it is ready for the options as they stand.
    pub fn show(&mut self, ui: &mut Ui, cx: &mut EditorContext) -> Option<Terrain> {
        let mut terrain = None;
        beside_preview(ui, |ui, preview| {
            let before = self.file.path();
            self.file.show(ui, cx, "Heightmap", FileQuery::open("Choose a Heightmap", import::HEIGHTMAP_EXTENSIONS));
            if self.file.path() != before {
                (self.options, self.raw_layout) = Default::default();
            }
            match self.source(ui) {
                Some(source) => {
                    self.show_options(ui, &source);
                    terrain = self.show_preview(ui, preview, source);
                }
                None => drop(square_preview(preview, "No heightmap yet")),
            }
        });
        terrain
    }

    fn source(&mut self, ui: &mut Ui) -> Option<Arc<LoadedRaster>> {
        let Some(path) = self.file.path() else {
            widgets::note(ui, &format!("Any of these, at any size: {}.", import::HEIGHTMAP_EXTENSIONS.join(", ")));
            return None;
        };
        let is_headerless = import::is_headerless(&path);
        let is_current =
            self.source.update(ui.ctx(), &(path, self.raw_layout.trim().to_owned()), |(path, layout), _| {
                let layout =
                    Some(layout).filter(|layout| !layout.is_empty()).map(|layout| layout.parse()).transpose()?;
                let raster = import::read_raster(&path, layout).map_err(|error| error.to_string())?;
                let elevations = HeightmapOptions::default()
                    .default_heights(&raster)
                    .ok()
                    .filter(|_| matches!(raster.units, Units::Length(_)));
                Ok(Arc::new(LoadedRaster { raster, elevations }))
            });
        let source = self.source.latest().filter(|_| is_current);
        if is_headerless {
            let worked_out = source
                .and_then(|source| source.as_ref().ok()?.raster.raw)
                .map(|layout| format!("{layout} (worked out)"));
            fields::text(ui, "RAW Layout", &mut self.raw_layout, worked_out.as_deref().unwrap_or("513x513:u16le"))
                .on_hover_text("Width x height, then u8, u16le, u16be, f32le or f32be");
        }
        match source {
            None => drop(ui.spinner()),
            Some(Err(error)) => widgets::problem(ui, error),
            Some(Ok(source)) => return Some(Arc::clone(source)),
        }
        None
    }

    fn show_options(&mut self, ui: &mut Ui, LoadedRaster { raster, elevations }: &LoadedRaster) {
        let options = &mut self.options;
        let (samples, mut spacing) = options.layout(raster).unwrap_or((raster.size, options.spacing.unwrap_or(1.0)));
        let mut heights =
            options.heights.or(*elevations).or_else(|| options.default_heights(raster).ok()).unwrap_or_default();
        if fields::numbers(ui, "Heights", ["from", "to"], &mut heights, limits::HEIGHT) {
            options.heights = Some(heights);
        }
        if fields::number(ui, "Spacing", &mut spacing, limits::SPACING).changed() {
            options.spacing = Some(spacing);
        }
        fields::row(ui, "Flip", |ui| {
            ui.checkbox(&mut options.flip_x, "East-west");
            ui.checkbox(&mut options.flip_z, "North-south");
        });
        let turns = Turn::ALL.map(|turn| format!("{}°", turn.degrees()));
        fields::choice(
            ui,
            "Rotate",
            &mut options.rotate,
            &Turn::ALL.into_iter().zip(turns.iter().map(String::as_str)).collect::<Vec<_>>(),
        );
        let pixels = Limit { min: 0.0, ..limits::SAMPLES.in_unit("") };
        fields::optional(ui, "Crop", &mut options.crop, [0, 0, raster.size.x, raster.size.y], |ui, crop| {
            fields::boxes(ui, "Crop", ["left", "top", "width", "height"], crop, pixels);
        });
        fields::optional(ui, "Resample", &mut options.resample, samples, |ui, samples| {
            fields::boxes(ui, "Resample", ["X", "Z"], samples.as_mut(), limits::SAMPLES.in_unit(" samples"));
        });
        if raster.units == Units::Levels(255.0) {
            fields::toggle(ui, "Smooth Steps", &mut options.smooth_steps)
                .on_hover_text("Evens out the terraces that 8 bits leave on gentle slopes");
        }
    }

    fn show_preview(&mut self, ui: &mut Ui, column: &mut Ui, source: Arc<LoadedRaster>) -> Option<Terrain> {
        let context = ui.ctx().clone();
        let is_current = self.preview.update(
            ui.ctx(),
            &(ByAddress(source), self.options.clone()),
            move |(source, options), progress| {
                let terrain = options.terrain(&source.0.raster, progress).map_err(|invalid| invalid.0)?;
                Ok(HeightmapPreview {
                    map: previews::texture(&context, &previews::relief_map(&terrain, 512)),
                    histogram: histogram(&terrain),
                    terrain,
                })
            },
        );
        let frame = square_preview(column, "").rect;
        let preview = self.preview.latest()?.as_ref().inspect_err(|error| widgets::problem(ui, error)).ok()?;
        widgets::picture(column, frame.shrink(4.0), &preview.map, 0, 1);

        let chart = preview_frame(column, vec2(frame.width(), 48.0), "").rect.shrink(4.0);
        let tallest = preview.histogram.iter().copied().max().unwrap_or(1) as f32;
        let bar_width = chart.width() / BINS as f32;
        for (bin, &count) in preview.histogram.iter().enumerate() {
            let foot = chart.left_bottom() + vec2(bin as f32 * bar_width, 0.0);
            let bar = Rect::from_two_pos(
                foot,
                foot + vec2(bar_width - 1.0, -chart.height() * (count as f32 / tallest).sqrt()),
            );
            column.painter().rect_filled(bar, 0.0, theme::accent(ui));
        }
        let range = preview.terrain.range();
        let samples = preview.terrain.samples();
        egui::Sides::new().show(
            column,
            |ui| ui.weak(format!("{:.1} m", range.min)),
            |ui| ui.weak(format!("{:.1} m", range.max)),
        );
        fields::row(ui, "Result", |ui| {
            ui.label(format!("{} × {} samples, {}", samples.x, samples.y, widgets::extent(&preview.terrain)))
        });
        is_current.then(|| preview.terrain.clone())
    }
}

/// How many of an even spread of samples fall in each band of height.
fn histogram(terrain: &Terrain) -> [u32; BINS] {
    let range = terrain.range();
    let mut bins = [0; BINS];
    let stride = terrain.samples() / 256 + 1;
    for at in GridRect::from_size(terrain.samples() / stride).coords() {
        bins[(((terrain.sample(at * stride) - range.min) / range.span() * BINS as f32) as usize).min(BINS - 1)] += 1;
    }
    bins
}
