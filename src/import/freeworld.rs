//! Freeworld3D's Custom Export: `world.xml` and the files that it names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, bail, ensure};
use glam::uvec2;
use roxmltree::Node;

use super::kind::Format;
use super::locate::locate;
use super::{
    HEIGHTMAP_EXTENSIONS, ImportError, Imported, MESH_EXTENSIONS, MeshOptions, PICTURE_EXTENSIONS, RawEncoding,
    RawLayout, dat, read_mesh, read_picture, read_raster, read_text, reading, text,
};
use crate::progress::Progress;
use crate::world::limits::{self, Limit, MAX_LAYERS, MAX_NAME_CHARS};
use crate::world::random::hash_at;
use crate::world::{Art, Attributes, BillboardStyle, Field, LayerSettings, Mesh, Picture, Spot, Terrain, World};

pub fn read_freeworld(path: &Path, progress: &Progress) -> Result<Imported<World>, ImportError> {
    let xml = read_text(path)?;
    reading(path, || {
        let document = text::parse_xml(&xml)?;
        let root = Element(document.root_element());
        ensure!(root.is("Freeworld3D"), "it is not a Freeworld3D export: its root element is not <Freeworld3D>");
        let mut reader = Reader { folder: path.parent().unwrap_or(Path::new("")), warnings: Vec::new() };
        let mut world = World::new(reader.terrain(root.child("Terrain").context("it has no <Terrain>")?)?);

        let layers: Vec<Element> = root.descendants(&["Vegetation", "Layer"]);
        ensure!(layers.len() <= MAX_LAYERS, "it has more than {MAX_LAYERS} vegetation layers");
        progress.begin(layers.len());
        for layer in layers {
            reader.layer(layer, &mut world)?;
            progress.advance(1)?;
        }
        reader.list_left_out(root);
        Ok(Imported { value: world, warnings: reader.warnings })
    })
}

/// An element whose names are matched in any letter case.
#[derive(Clone, Copy)]
struct Element<'a>(Node<'a, 'a>);

impl<'a> Element<'a> {
    fn is(self, name: &str) -> bool {
        self.0.tag_name().name().eq_ignore_ascii_case(name)
    }

    fn child(self, name: &str) -> Option<Self> {
        self.0.children().map(Self).find(|child| child.is(name))
    }

    /// The elements at the end of a path of names.
    fn descendants(self, path: &[&str]) -> Vec<Self> {
        path.iter().fold(vec![self], |level, name| {
            level.iter().flat_map(|parent| parent.0.children().map(Self)).filter(|child| child.is(name)).collect()
        })
    }

    fn text(self, name: &str) -> Option<&'a str> {
        self.0
            .attributes()
            .find(|attribute| attribute.name().eq_ignore_ascii_case(name))
            .map(|attribute| attribute.value())
    }

    /// The name of a file; the format writes `-1` for none.
    fn file(self, name: &str) -> Option<&'a str> {
        self.text(name).filter(|file| !matches!(file.trim(), "" | "-1"))
    }

    fn flag(self, name: &str) -> bool {
        self.text(name).is_some_and(|value| value.eq_ignore_ascii_case("true"))
    }

    fn number(self, name: &str) -> anyhow::Result<Option<f32>> {
        let number = self.text(name).map(text::number).transpose();
        Ok(number.with_context(|| format!("in {name} of <{}>", self.0.tag_name().name()))?.map(|value| value as f32))
    }

    /// A size or distance, where 0 means that none was set.
    fn amount(self, name: &str, limit: Limit, default: f32) -> anyhow::Result<f32> {
        Ok(self.number(name)?.filter(|&value| value > 0.0).map_or(default, |value| limit.clamp(value)))
    }

    /// `N` numbers between commas, any of which may itself have a decimal comma.
    fn vector<const N: usize>(self, name: &str) -> Option<[f32; N]> {
        let pieces: Vec<&str> = self.text(name)?.split(',').map(str::trim).collect();
        let (mut surplus, mut rest, mut numbers) = (pieces.len().checked_sub(N)?, pieces.as_slice(), Vec::new());
        while let [first, after @ ..] = rest {
            let is_fraction = |piece: &&str| piece.len() >= 4 && piece.bytes().all(|byte| byte.is_ascii_digit());
            let joined = surplus > 0
                && !first.contains('.')
                && (after.first().is_some_and(is_fraction) || rest.len() == 2 * surplus);
            let taken = if joined { 2 } else { 1 };
            numbers.push(text::number(&rest.get(..taken)?.join(".")).ok()? as f32);
            (surplus, rest) = (surplus + 1 - taken, &rest[taken..]);
        }
        numbers.try_into().ok()
    }

    fn colour(self, name: &str) -> Option<[u8; 3]> {
        self.vector(name).map(|channels| channels.map(|channel| channel as u8))
    }
}

struct Reader<'a> {
    folder: &'a Path,
    warnings: Vec<String>,
}

impl Reader<'_> {
    fn find(&self, name: &str, other_extensions: &[&str]) -> anyhow::Result<PathBuf> {
        locate(self.folder, name, other_extensions).with_context(|| format!("{name} is missing"))
    }

    /// Turns a failure into a warning that ends with what was done about it.
    fn tolerate<T>(&mut self, result: anyhow::Result<T>, outcome: &str) -> Option<T> {
        result.map_err(|error| self.warnings.push(format!("{error:#}; {outcome}"))).ok()
    }

    fn terrain(&mut self, element: Element) -> anyhow::Result<Terrain> {
        let width = element.number("Size")?.context("its <Terrain> has no Size")?;
        let samples = uvec2(width as u32, element.number("SizeZ")?.unwrap_or(width) as u32);
        let flat = Terrain::flat(samples, element.amount("Step", limits::SPACING, 1.0)?)?;
        let Some(heightmap) = element.child("Heightmap") else { bail!("its <Terrain> has no <Heightmap>") };
        let found = self.find(heightmap.file("File").unwrap_or("its heightmap"), HEIGHTMAP_EXTENSIONS);
        let Some(path) = self.tolerate(found, "the terrain is flat") else { return Ok(flat) };

        let eight_bit = heightmap.text("Format").is_some_and(|format| format.trim_start().starts_with('8'));
        let raw = RawLayout { size: samples, encoding: if eight_bit { RawEncoding::U8 } else { RawEncoding::U16Le } };
        let raster = read_raster(&path, matches!(Format::of(&path), Ok(Format::Raw)).then_some(raw))?;
        limits::check_samples(raster.size)?;
        let mut levels = Field { size: raster.size, values: raster.values };
        levels.fill_gaps();
        let levels = levels.resampled(samples);
        let (scale, lift) = (heightmap.number("Scale")?.unwrap_or(1.0), element.number("Lift")?.unwrap_or(0.0));
        Ok(Terrain::from_fn(samples, flat.spacing_m(), |at| levels.get(at) * scale - lift)?)
    }

    fn layer(&mut self, element: Element, world: &mut World) -> anyhow::Result<()> {
        let name: String =
            element.text("name").unwrap_or("").chars().filter(|c| !c.is_control()).take(MAX_NAME_CHARS).collect();
        let name = world.unused_layer_name(if name.trim().is_empty() { "Layer" } else { &name });
        let art = self.art(element, &name);
        let mut settings = LayerSettings::for_art(&name, &art);
        settings.width = element.amount("Width", limits::PLANT_SIZE, 1.0)?;
        settings.height = element.amount("Height", limits::PLANT_SIZE, 1.0)?;
        settings.render_distance =
            element.amount("RenderDistance", limits::RENDER_DISTANCE, settings.render_distance)?;
        settings.cell_count = element.amount("CellCount", limits::CELL_COUNT, 1.0)? as u32;
        settings.alpha_threshold =
            element.amount("AlphaThreshold", limits::ALPHA_THRESHOLD, settings.alpha_threshold)?;
        settings.soft_edges = element.flag("SoftEdges");
        settings.wind = element.number("Wind")?.map_or(settings.wind, |wind| limits::SHARE.clamp(wind));
        if element.text("Style").is_some_and(|style| style.eq_ignore_ascii_case("crossed")) {
            settings.style = BillboardStyle::Crossed;
        }
        if let (Some(from), Some(to)) = (element.colour("TintFrom"), element.colour("TintTo")) {
            settings.variation.tint = [from, to];
        }
        settings.check()?;

        let found = self.find(element.file("DataFile").unwrap_or("a position file"), &[]);
        let attr = element.file("AttrFile").map(|attr| self.find(attr, &[]));
        let attr = attr.and_then(|attr| self.tolerate(attr, &format!("the plants of {name:?} have no scale or cell")));
        let mut plants = Vec::new();
        if let Some(dat) = self.tolerate(found, &format!("layer {name:?} has no plants")) {
            let Imported { value, warnings } = dat::read_with_attributes(&dat, attr.as_deref())?.on(&world.terrain);
            self.warnings.extend(warnings.into_iter().map(|warning| format!("layer {name:?}: {warning}")));
            plants = value;
        }
        limits::check_plant_count(world.plant_count() + plants.len() as u64)?;
        let extent = world.terrain.extent_m().as_dvec2();
        world.add_layer(art, settings).plants.insert(plants.into_iter().map(|(map, attributes)| {
            // Freeworld3D stores no yaw; plants that all face one way would look planted in rows.
            let spot = Spot::nearest(map.min(extent));
            (spot, attributes.unwrap_or(Attributes { yaw: hash_at(0, spot.0) as u8, ..Attributes::UPRIGHT }))
        }));
        Ok(())
    }

    fn art(&mut self, element: Element, layer: &str) -> Art {
        let outcome = format!("layer {layer:?} has a placeholder");
        let texture = element.file("Texture").map(|texture| self.find(texture, PICTURE_EXTENSIONS));
        if element.text("Type").is_some_and(|kind| kind.eq_ignore_ascii_case("mesh")) {
            let mesh = self.mesh(element.file("Mesh").unwrap_or("a mesh"), texture.and_then(Result::ok));
            return Art::Mesh(Arc::new(self.tolerate(mesh, &outcome).unwrap_or_else(Mesh::placeholder)));
        }
        let picture = texture.context("no texture is named").flatten().and_then(|path| Ok(read_picture(&path)?));
        Art::Billboard(Arc::new(self.tolerate(picture, &outcome).unwrap_or_else(Picture::placeholder)))
    }

    fn mesh(&mut self, name: &str, default_texture: Option<PathBuf>) -> anyhow::Result<Mesh> {
        let options = MeshOptions { as_stored: true, default_texture, ..MeshOptions::default() };
        let imported = read_mesh(&self.find(name, MESH_EXTENSIONS)?, &options)?;
        self.warnings.extend(imported.warnings());
        Ok(imported.mesh)
    }

    fn list_left_out(&mut self, root: Element) {
        let kinds: [(&[&str], &str); 5] = [
            (&["TerrainLayers", "TerrainLayer"], "terrain layers"),
            (&["SceneLayers", "SceneLayer", "SceneMesh"], "placed meshes"),
            (&["Entities", "Entity"], "entities"),
            (&["Water"], "water"),
            (&["Skymesh"], "sky"),
        ];
        let counted =
            kinds.into_iter().map(|(path, what)| (root.descendants(path).len(), what)).filter(|kind| kind.0 > 0);
        let left_out: Vec<String> = counted.map(|(count, what)| format!("{what} ({count})")).collect();
        if !left_out.is_empty() {
            self.warnings.push(format!("left out, because Sward has none yet: {}", left_out.join(", ")));
        }
    }
}
