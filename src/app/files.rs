//! Opening, importing and exporting, each as the requests that carry it out.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Context;

use super::dialogs::{LayerDialog, ModelDialog, Question, TerrainDialog};
use super::picker::FileQuery;
use super::{EditorContext, Request};
use crate::edit::{BiomeKit, CellChoice, Edit, Shape};
use crate::export;
use crate::import::{self, FileKind};
use crate::project::{self, Existing, Orphan, Problem, Project};
use crate::world::{Layer, Picture, World};

/// A world that is about to become the open one.
pub struct Opened {
    pub world: Arc<World>,
    pub project: Option<Project>,
    /// Whether it could be made again at once, so that leaving it unsaved needs no question.
    pub is_effortless: bool,
    /// The recovery files that it came from.
    pub orphan: Option<Orphan>,
}

impl Opened {
    pub fn untitled(world: World, is_effortless: bool) -> Self {
        Self { world: Arc::new(world), project: None, is_effortless, orphan: None }
    }
}

/// Does the obvious thing with a file that was dropped on the window or named on the command line.
pub fn take(path: PathBuf, cx: &EditorContext) -> anyhow::Result<Request> {
    let is_biome = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(project::BIOME_EXTENSION));
    Ok(match FileKind::of(&path)? {
        FileKind::Project if is_biome => load_biome(path),
        FileKind::Project => open(path),
        FileKind::Freeworld => import_freeworld(path),
        FileKind::Elevation => Request::dialog(TerrainDialog::import(Some(&path))),
        FileKind::Mesh if cx.tools.tab == super::tools::Tab::Scene => Request::dialog(ModelDialog::of_file(&path)),
        FileKind::Mesh => Request::dialog(LayerDialog::new_layer(Some((&path, FileKind::Mesh)))),
        FileKind::Picture => Request::job("Reading", move |_| {
            // Plants are in colour, or cut out; a heightmap is grey all over, or too large to be a texture.
            let is_grey = |&[r, g, b, a]: &[u8; 4]| r.abs_diff(g).max(g.abs_diff(b)) < 4 && a == 255;
            Ok(vec![if import::read_picture(&path).is_ok_and(|picture| !picture.pixels().iter().all(is_grey)) {
                Request::dialog(LayerDialog::new_layer(Some((&path, FileKind::Picture))))
            } else {
                Request::dialog(TerrainDialog::import(Some(&path)))
            }])
        }),
        FileKind::Plants => {
            let layer = cx
                .tools
                .layer(cx.world)
                .context("select or create a vegetation layer first, for the plants to go into")?;
            load_plants(path, cx.world, layer)
        }
    })
}

pub fn open(path: PathBuf) -> Request {
    Request::Guard(vec![Request::job("Opening", move |progress| match Project::open(&path, progress) {
        Ok((project, world)) => {
            Ok(vec![Request::install(Opened { world, project: Some(project), is_effortless: false, orphan: None })])
        }
        Err(error) => match &error.problem {
            Problem::Damaged(what) => {
                let text = format!(
                    "{} is damaged: {what}.\n\nIf it was copied or moved after a crash, put its \"-journal\" file back beside it and open it again. \
                     Otherwise the rest can be salvaged as a new, untitled world; the file stays as it is.",
                    path.display()
                );
                Ok(vec![Request::dialog(Question::new("Damaged Project", text).answer("Salvage", vec![salvage(path)]))])
            }
            _ => Err(error.into()),
        },
    })])
}

fn salvage(path: PathBuf) -> Request {
    Request::job("Salvaging", move |progress| {
        let salvage = Project::salvage(&path, progress)?;
        Ok([Request::install(Opened::untitled(salvage.world, false))]
            .into_iter()
            .chain(Request::warnings(salvage.losses))
            .collect())
    })
}

pub fn recover(orphan: Orphan) -> Request {
    Request::job("Recovering", move |progress| {
        let opened = Opened {
            world: orphan.open(progress)?,
            project: orphan.project(),
            is_effortless: false,
            orphan: Some(orphan),
        };
        Ok(vec![Request::install(opened), Request::info("Recovered. Save to keep this work")])
    })
}

pub fn import_freeworld(path: PathBuf) -> Request {
    Request::Guard(vec![Request::job("Importing", move |progress| {
        let imported = import::read_freeworld(&path, progress)?;
        Ok([Request::install(Opened::untitled(imported.value, false))]
            .into_iter()
            .chain(Request::warnings(imported.warnings))
            .collect())
    })])
}

pub fn load_plants(path: PathBuf, world: &World, layer: &Layer) -> Request {
    let (terrain, layer) = (world.terrain.clone(), layer.name().to_owned());
    Request::job("Loading plants", move |_| {
        let plants = import::read_plants(&path)?.on(&terrain);
        Ok([Request::edit(Edit::AddPlants { layer, plants: plants.value.into() })]
            .into_iter()
            .chain(Request::warnings(plants.warnings))
            .collect())
    })
}

pub fn load_biome(path: PathBuf) -> Request {
    Request::job("Loading biome", move |progress| {
        let kit = BiomeKit::from_world(Project::open(&path, progress)?.1)
            .with_context(|| format!("cannot load {}", path.display()))?;
        Ok(vec![Request::edit(Edit::AddBiomeKit(kit))])
    })
}

pub fn save_biome(world: &Arc<World>, biome: &str) -> Request {
    let (world, name) = (Arc::clone(world), biome.to_owned());
    ask_where_to_write(FileQuery::save("Save Biome", biome, &[project::BIOME_EXTENSION]), move |path| {
        Request::job("Saving biome", move |progress| {
            Project::create(&path, BiomeKit::of(&world, &name)?.world(), Existing::Replace, progress)?;
            Ok(vec![Request::info(format!("Saved {}", path.display()))])
        })
    })
}

/// Asks for a picture, and makes an edit from it.
pub fn edit_with_picture(title: &'static str, edit: impl FnOnce(Arc<Picture>) -> Edit + Send + 'static) -> Request {
    Request::pick(FileQuery::open(title, import::PICTURE_EXTENSIONS), |path| {
        Request::job("Reading", move |_| Ok(vec![Request::edit(edit(Arc::new(import::read_picture(&path)?)))]))
    })
}

pub fn choose_brush_shape() -> Request {
    Request::pick(FileQuery::open("Choose a Brush Picture or Heightmap", import::HEIGHTMAP_EXTENSIONS), |path| {
        Request::job("Reading", move |_| {
            let shape = Shape::Picture(Arc::new(import::read_brush_shape(&path)?));
            Ok(vec![Request::Bench(Box::new(|tools| tools.brush_mut().shape = shape))])
        })
    })
}

pub fn import_density_map(layer: &Layer, density: f32, cell: CellChoice) -> Request {
    let layer = layer.name().to_owned();
    edit_with_picture("Import Density Map", move |map| Edit::SetDensityMap { layer, map, density, cell })
}

pub fn export_density_map(world: &Arc<World>, layer: &Layer) -> Request {
    let (world, layer) = (Arc::clone(world), layer.clone());
    ask_where_to_write(FileQuery::save("Export Density Map", layer.name(), &["png"]), move |path| {
        Request::job("Exporting", move |_| {
            let (png, peak) = export::density_map(&world, &layer)?;
            write(&path, &png)?;
            Ok(vec![Request::info(format!("Saved {}; white is {peak:.3} plants per m²", path.display()))])
        })
    })
}

pub fn write(path: &Path, bytes: &[u8]) -> anyhow::Result<()> {
    export::write_file(path, bytes).with_context(|| format!("cannot write {}", path.display()))
}

pub fn export(world: &Arc<World>, options: export::Options, folder: PathBuf) -> Request {
    let world = Arc::clone(world);
    Request::job("Exporting", move |progress| {
        let files = export::export(&world, options, &folder, progress)?;
        Ok(vec![Request::info(export::summary(files.len(), &folder))])
    })
}

/// Goes on with a path that is free, or whose file the user has agreed to replace.
pub fn ask_where_to_write(query: FileQuery, then: impl FnOnce(PathBuf) -> Request + Send + 'static) -> Request {
    Request::Pick(
        query,
        Box::new(|picked| {
            let (must_ask, text) =
                (picked.path.exists() && !picked.may_replace, format!("{} already exists.", picked.path.display()));
            let write = then(picked.path);
            vec![if must_ask {
                Request::dialog(Question::new("Replace the File?", text).answer("Replace", vec![write]))
            } else {
                write
            }]
        }),
    )
}

pub fn save_as(name: &str, then: Vec<Request>) -> Request {
    ask_where_to_write(FileQuery::save("Save As", name, &[project::EXTENSION]), |path| {
        let existing = if path.exists() { Existing::Replace } else { Existing::Refuse };
        Request::Save { path: Some((path, existing)), then }
    })
}
