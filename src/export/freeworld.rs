//! Freeworld3D's Custom Export. `docs/export-format.md` describes what it writes.

use std::io;

use bytemuck::cast_slice;
use glam::uvec2;
use quick_xml::Writer;
use quick_xml::events::{BytesDecl, Event};
use rayon::prelude::*;

use super::staging::Staging;
use super::{Problem, dat, glb, maps, names};
use crate::progress::Progress;
use crate::world::{Art, BillboardStyle, GridRect, Layer, TILE, Terrain, World};

const HEIGHTMAP: &str = "terrain/heightmap.raw";

type Xml = Writer<Vec<u8>>;
type XmlAttributes = Vec<(&'static str, String)>;

/// How heights become the format's unsigned 16-bit values.
#[derive(Clone, Copy)]
struct Levels {
    lift_m: f32,
    metres_per_level: f32,
}

impl Levels {
    fn of(terrain: &Terrain) -> Self {
        let range = terrain.range();
        let lift_m = if range.min < 0.0 { -range.min } else { 0.0 };
        Self { lift_m, metres_per_level: (range.max + lift_m).max(1.0) / f32::from(u16::MAX) }
    }
}

pub fn estimated_bytes(world: &World) -> u64 {
    2 * world.terrain.rect().area() as u64
        + world.layers.iter().map(|layer| dat::bytes(&world.terrain, layer)).sum::<u64>()
}

pub fn write(world: &World, staging: &Staging, progress: &Progress) -> Result<(), Problem> {
    progress.begin(estimated_bytes(world) as usize);
    let levels = Levels::of(&world.terrain);
    let stems = names::file_stems(world.layers.iter().map(Layer::name));
    let write_layer = |(layer, stem): (&Layer, &String)| write_layer(world, layer, stem, levels, staging, progress);
    let (heightmap, layers) = rayon::join(
        || write_heightmap(&world.terrain, levels, staging, progress),
        || world.layers.par_iter().zip(&stems).map(write_layer).collect::<Result<Vec<_>, _>>(),
    );
    heightmap?;
    Ok(staging.write("world.xml", &world_xml(world, levels, &layers?)?)?)
}

fn write_heightmap(terrain: &Terrain, levels: Levels, staging: &Staging, progress: &Progress) -> Result<(), Problem> {
    let (path, width) = (staging.create(HEIGHTMAP)?, terrain.samples().x);
    (0..terrain.tiles().size().y).into_par_iter().try_for_each(|band| {
        let rect = GridRect::from_corner(uvec2(0, band * TILE), uvec2(width, TILE)).intersect(terrain.rect());
        let level = |height: f32| ((height + levels.lift_m) / levels.metres_per_level + 0.5) as u16;
        let values: Vec<u16> = terrain.read(rect).into_iter().map(level).collect();
        dat::write_at(&path, 2 * u64::from(rect.min.y) * u64::from(width), cast_slice(&values))?;
        Ok(progress.advance(2 * values.len())?)
    })
}

/// Writes a layer's files, and returns the attributes of its `Layer` element.
fn write_layer(
    world: &World,
    layer: &Layer,
    stem: &str,
    levels: Levels,
    staging: &Staging,
    progress: &Progress,
) -> Result<XmlAttributes, Problem> {
    let file = |extension: &str| format!("vegetation/{stem}.{extension}");
    let (dat, attr) = (staging.create(&file("dat"))?, staging.create(&file("attr"))?);
    let write_art = || -> io::Result<[String; 3]> {
        let written = |extension: &str, bytes: &[u8]| staging.write(&file(extension), bytes).map(|()| file(extension));
        Ok(match &layer.art {
            Art::Billboard(picture) => {
                let texture = written("png", &maps::png(&picture.cut_out(layer.settings.cutout()))?)?;
                ["BILLBOARD".into(), "-1".into(), texture]
            }
            Art::Mesh(mesh) => {
                let textures = glb::encode_textures(mesh)?;
                let texture = textures.first().map_or(Ok("-1".into()), |(_, png)| written("png", png))?;
                [
                    "MESH".into(),
                    written("glb", &glb::of_mesh(mesh, &textures, layer.settings.alpha_threshold))?,
                    texture,
                ]
            }
        })
    };
    let (art, plants) =
        rayon::join(write_art, || dat::write(&world.terrain, layer, levels.lift_m, &dat, &attr, progress));
    plants?;

    let ([kind, mesh, texture], settings) = (art?, &layer.settings);
    let style = if settings.style == BillboardStyle::Crossed { "CROSSED" } else { "FACING" };
    Ok(vec![
        ("name", settings.name.clone()),
        ("Width", settings.width.to_string()),
        ("Height", settings.height.to_string()),
        ("RenderDistance", settings.render_distance.to_string()),
        ("DataFile", file("dat")),
        ("Type", kind),
        ("Mesh", mesh),
        ("Texture", texture),
        ("CellCount", layer.cell_count().to_string()),
        ("AttrFile", file("attr")),
        ("Style", style.into()),
        ("AlphaThreshold", settings.alpha_threshold.to_string()),
        ("SoftEdges", flag(settings.soft_edges)),
        ("Wind", settings.wind.to_string()),
        ("TintFrom", list(settings.variation.tint[0])),
        ("TintTo", list(settings.variation.tint[1])),
    ])
}

fn world_xml(world: &World, levels: Levels, layers: &[XmlAttributes]) -> io::Result<Vec<u8>> {
    let samples = world.terrain.samples();
    let mut terrain = vec![("Size", samples.x.to_string()), ("Step", world.terrain.spacing_m().to_string())];
    terrain.extend((samples.x != samples.y).then(|| ("SizeZ", samples.y.to_string())));
    terrain.extend((levels.lift_m > 0.0).then(|| ("Lift", levels.lift_m.to_string())));
    let heightmap =
        [("File", HEIGHTMAP.into()), ("Format", "16bit RAW".into()), ("Scale", levels.metres_per_level.to_string())];

    let mut xml = Xml::new_with_indent(Vec::new(), '\t', 1);
    xml.write_event(Event::Decl(BytesDecl::new("1.0", Some("UTF-8"), None)))?;
    parent(&mut xml, "Freeworld3D", &[("Version", "2.0".into())], |xml| {
        parent(xml, "Terrain", &terrain, |xml| leaf(xml, "Heightmap", &heightmap))?;
        for empty in ["TerrainLayers", "CachedMeshGroups", "SceneLayers", "EntityTypes", "Entities"] {
            leaf(xml, empty, &[("Count", "0".into())])?;
        }
        let count = [("count", layers.len().to_string())];
        parent(xml, "Vegetation", &count, |xml| layers.iter().try_for_each(|layer| leaf(xml, "Layer", layer)))
    })?;
    Ok([xml.into_inner(), vec![b'\n']].concat())
}

fn leaf(xml: &mut Xml, name: &str, attributes: &[(&str, String)]) -> io::Result<()> {
    xml.create_element(name)
        .with_attributes(attributes.iter().map(|(key, value)| (*key, value.as_str())))
        .write_empty()
        .map(drop)
}

fn parent(
    xml: &mut Xml,
    name: &str,
    attributes: &[(&str, String)],
    children: impl FnOnce(&mut Xml) -> io::Result<()>,
) -> io::Result<()> {
    let element =
        xml.create_element(name).with_attributes(attributes.iter().map(|(key, value)| (*key, value.as_str())));
    element.write_inner_content(children).map(drop)
}

fn flag(value: bool) -> String {
    if value { "True" } else { "False" }.into()
}

fn list<T: ToString>(values: impl IntoIterator<Item = T>) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(",")
}
