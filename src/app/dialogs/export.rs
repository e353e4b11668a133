//! Chooses an export's target and folder, and remembers them for each project.

use std::path::PathBuf;

use clap::ValueEnum;
use eframe::egui::Ui;

use super::{Dialog, Flow, confirm};
use crate::app::picker::{FileQuery, Purpose};
use crate::app::preferences::ExportChoice;
use crate::app::ui::file_field::FileField;
use crate::app::ui::{fields, widgets};
use crate::app::{Command, Desk, Request, files};
use crate::export::{Options, Target};
use crate::world::limits;

pub struct ExportDialog {
    options: Options,
    folder: FileField,
}

fn project_key(desk: &Desk) -> String {
    desk.document.project.as_ref().map(|project| project.path().display().to_string()).unwrap_or_default()
}

/// Each target gets a folder of its own, since some have files of the same name.
fn suggested_folder(desk: &Desk, target: Target) -> PathBuf {
    desk.home_folder().join(format!("{}-{}", desk.document.name(), target.name()))
}

impl ExportDialog {
    pub fn new(desk: &Desk) -> Self {
        let remembered = desk.preferences.exports.get(&project_key(desk));
        let options = remembered.map(|choice| choice.options).unwrap_or_default();
        let folder =
            remembered.map_or_else(|| suggested_folder(desk, options.target), |choice| choice.folder.clone().into());
        Self { options, folder: FileField::new(Some(&folder)) }
    }

    /// Repeats the project's last export, or asks if it has had none.
    pub fn again(desk: &Desk) -> Request {
        match desk.preferences.exports.get(&project_key(desk)) {
            Some(choice) => files::export(desk.world, choice.options, choice.folder.clone().into()),
            None => Request::dialog(Self::new(desk)),
        }
    }
}

impl Dialog for ExportDialog {
    fn title(&self) -> &str {
        "Export World"
    }

    fn width(&self) -> f32 {
        560.0
    }

    fn show(&mut self, ui: &mut Ui, desk: &mut Desk) -> Flow {
        let targets: Vec<(Target, &str)> =
            Target::value_variants().iter().map(|&target| (target, target.label())).collect();
        let before = self.options.target;
        fields::list(ui, "Target", &mut self.options.target, &targets);
        let target = self.options.target;
        if target != before && self.folder.path() == Some(suggested_folder(desk, before)) {
            self.folder = FileField::new(Some(&suggested_folder(desk, target)));
        }
        if target.is_mesh() {
            fields::number(ui, "Terrain Error", &mut self.options.error_m, limits::RISE)
                .on_hover_text("How far the simplified terrain may stray; 0 keeps every triangle");
        }
        self.folder.show(
            ui,
            desk,
            "Folder",
            FileQuery { title: "Export Folder", purpose: Purpose::Folder, extensions: &[] },
        );
        fields::row(ui, "Size", |ui| {
            ui.label(format!("About {} MB", widgets::grouped(target.estimated_bytes(desk.world).div_ceil(1_000_000))))
        });
        ui.add_space(4.0);
        let help =
            target.to_possible_value().and_then(|value| value.get_help().map(ToString::to_string)).unwrap_or_default();
        widgets::note(
            ui,
            &format!("{help}. This target's last export in the folder is replaced, and other files are left alone."),
        );
        confirm(ui, "Export", self.folder.path(), |folder| {
            let choice = ExportChoice { options: self.options, folder: folder.display().to_string() };
            desk.preferences.exports.insert(project_key(desk), choice);
            desk.command(Command::ExportAgain);
        })
    }
}
