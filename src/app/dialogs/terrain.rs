//! Starts a world, flat or from a heightmap, or brings a heightmap into the open one.

use std::path::Path;

use eframe::egui::Ui;

use super::heightmap_form::HeightmapForm;
use super::{Dialog, Flow, confirm, foot, plain_button};
use crate::app::files::Opened;
use crate::app::ui::{fields, widgets};
use crate::app::{Desk, Request};
use crate::edit::Edit;
use crate::world::{Terrain, World, limits};

#[derive(Clone, Copy, PartialEq)]
enum Source {
    Flat,
    Heightmap,
}

pub struct TerrainDialog {
    is_import: bool,
    source: Source,
    samples: [u32; 2],
    spacing_m: f32,
    heightmap: HeightmapForm,
}

impl TerrainDialog {
    pub fn new_world() -> Self {
        Self { is_import: false, source: Source::Flat, ..Self::import(None) }
    }

    pub fn import(path: Option<&Path>) -> Self {
        let (samples, heightmap) = (Terrain::DEFAULT_SAMPLES.into(), HeightmapForm::new(path));
        Self { is_import: true, source: Source::Heightmap, samples, spacing_m: 1.0, heightmap }
    }

    fn flat(&mut self, ui: &mut Ui) -> Option<Terrain> {
        fields::numbers(ui, "Size", ["X", "Z"], &mut self.samples, limits::SAMPLES.in_unit(" samples"));
        fields::number(ui, "Spacing", &mut self.spacing_m, limits::SPACING);
        let terrain = Terrain::flat(self.samples.into(), self.spacing_m);
        match &terrain {
            Ok(terrain) => drop(fields::row(ui, "Extent", |ui| ui.label(widgets::extent(terrain)))),
            Err(invalid) => widgets::problem(ui, &invalid.0),
        }
        terrain.ok()
    }
}

impl Dialog for TerrainDialog {
    fn title(&self) -> &str {
        if self.is_import { "Import Heightmap" } else { "New Terrain" }
    }

    fn width(&self) -> f32 {
        if self.source == Source::Flat { 460.0 } else { 760.0 }
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Flow {
        if !self.is_import {
            ui.horizontal(|ui| {
                fields::segments(
                    ui,
                    &mut self.source,
                    &[(Source::Flat, "Flat"), (Source::Heightmap, "From a Heightmap")],
                )
            });
            ui.add_space(8.0);
        }
        let terrain = match self.source {
            Source::Flat => self.flat(ui),
            Source::Heightmap => self.heightmap.show(ui, desk),
        };
        let new_world =
            |terrain: Terrain| Request::install(Opened::untitled(World::new(terrain), self.source == Source::Flat));
        if !self.is_import {
            return confirm(ui, "Create", terrain, |terrain| desk.request(new_world(terrain)));
        }

        widgets::note(ui, "Importing replaces this world's ground, and keeps its plants. It can be undone.");
        let [import, as_new, cancel] = foot(ui, |ui| {
            let import = widgets::primary_button(ui, terrain.is_some(), "Import").clicked();
            [
                import,
                ui.add_enabled_ui(terrain.is_some(), |ui| plain_button(ui, "Open as New World")).inner,
                plain_button(ui, "Cancel"),
            ]
        });
        match terrain {
            Some(terrain) if import => desk.edit(Edit::ReplaceTerrain(terrain)),
            Some(terrain) if as_new => desk.request(new_world(terrain)),
            _ if !cancel => return Flow::Stay,
            _ => {}
        }
        Flow::Close
    }
}
