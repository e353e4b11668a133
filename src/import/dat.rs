//! Freeworld3D's plant position files, and the `.attr` files that Sward writes beside them.

use std::path::Path;

use anyhow::{Context, ensure};
use glam::{UVec2, Vec2, Vec3, Vec3Swizzles};

use super::binary::Cursor;
use super::{ImportError, Imported, read_bytes, reading};
use crate::world::{AttrRecord, PlantAttributes, Terrain, limits};

const MAX_FILE_BYTES: u64 = 5 << 30;
/// Plants this little outside the terrain, in quads, are moved onto its edge.
const EDGE_SLACK: f32 = 1.0;

#[derive(Debug)]
pub struct PlantFile {
    /// The grid in the file's header. Real files do not keep to it, so only positions count.
    pub cells: UVec2,
    pub positions: Vec<Vec3>,
    /// In the same order.
    pub attributes: Option<Vec<AttrRecord>>,
}

/// Reads a `.dat` file, with the `.attr` file of the same name if there is one.
pub fn read_plants(path: &Path) -> Result<PlantFile, ImportError> {
    let beside = path.with_extension("attr");
    read_with_attributes(path, Some(beside.as_path()).filter(|beside| beside.is_file()))
}

pub(super) fn read_with_attributes(dat: &Path, attr: Option<&Path>) -> Result<PlantFile, ImportError> {
    let mut file = reading(dat, || parse(&read_bytes(dat, MAX_FILE_BYTES)?))?;
    let read =
        |attr: &Path| reading(attr, || parse_attributes(&read_bytes(attr, MAX_FILE_BYTES)?, file.positions.len()));
    file.attributes = attr.map(read).transpose()?;
    Ok(file)
}

fn parse(bytes: &[u8]) -> anyhow::Result<PlantFile> {
    let mut cursor = Cursor(bytes);
    let cells: UVec2 = cursor.value()?;
    let count = cells.as_u64vec2().element_product();
    ensure!(
        count > 0 && cells.max_element() < 1 << 20,
        "it does not begin with a grid size, so it is not a vegetation file"
    );
    let spare = (cursor.0.len() as u64).checked_sub(4 * count).context("it is cut short")?;
    limits::check_plant_count(spare / 12)?;

    let mut positions = Vec::with_capacity(spare as usize / 12);
    for _ in 0..count {
        let plants: u32 = cursor.value()?;
        let records = cursor.bytes(12 * plants as usize)?.as_chunks::<12>().0;
        positions.extend(records.iter().map(|&record| bytemuck::cast::<_, Vec3>(record)));
    }
    ensure!(
        cursor.0.is_empty(),
        "{} bytes follow its last cell, so it is damaged or not a vegetation file",
        cursor.0.len()
    );
    ensure!(positions.iter().all(|position| position.is_finite()), "it holds a position that is not a number");
    Ok(PlantFile { cells, positions, attributes: None })
}

fn parse_attributes(bytes: &[u8], plants: usize) -> anyhow::Result<Vec<AttrRecord>> {
    let mut cursor = Cursor(bytes);
    ensure!(
        cursor.value::<[u8; 8]>()? == AttrRecord::FILE_SIGNATURE,
        "it is not an attribute file that this Sward knows"
    );
    let count: u64 = cursor.value()?;
    ensure!(
        count == plants as u64,
        "it describes {count} plants, but its .dat file has {plants}; remove it to load positions alone"
    );
    cursor.values(plants)
}

impl PlantFile {
    /// The plants that are on `terrain`. They keep x and z, and stand on the ground.
    pub fn on(&self, terrain: &Terrain) -> Imported<Vec<(Vec2, Option<PlantAttributes>)>> {
        let place = |(index, position): (usize, &Vec3)| {
            let xz = position.xz().clamp(Vec2::ZERO, terrain.extent_m());
            let offset_m = || limits::PLANT_LIFT.clamp(position.y - terrain.height_at(xz));
            let attributes = self.attributes.as_ref().map(|records| records[index].attributes(offset_m));
            (xz.distance(position.xz()) <= EDGE_SLACK * terrain.spacing_m()).then_some((xz, attributes))
        };
        let mut value = Vec::with_capacity(self.positions.len());
        value.extend(self.positions.iter().enumerate().filter_map(place));
        let outside = self.positions.len() - value.len();
        let warnings = (outside > 0).then(|| format!("{outside} plants lie outside the terrain and were left out"));
        Imported { value, warnings: warnings.into_iter().collect() }
    }
}
