//! One plant in an `.attr` file, which is both exported and imported. `docs/export-format.md` gives the layout.

use bytemuck::{Pod, Zeroable};

use crate::world::PlantAttributes;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Pod, Zeroable)]
#[repr(C)]
pub struct AttrRecord {
    yaw: u8,
    scale: u8,
    atlas_cell: u8,
    tint: u8,
    tilt: [i8; 2],
    /// It stops at the ends of its range. The `.dat` file has the plant's true height.
    offset_mm: i16,
}

impl AttrRecord {
    /// How the file begins: a name and a version.
    pub const FILE_SIGNATURE: [u8; 8] = *b"SWATTR\x01\x00";

    #[inline]
    pub fn new(attributes: PlantAttributes, atlas_cell: u8) -> Self {
        let PlantAttributes { yaw, scale, tint, tilt, .. } = attributes;
        Self { yaw, scale, atlas_cell, tint, tilt, offset_mm: attributes.saturated_offset_mm() }
    }

    /// `offset_m` gives the plant's height above the ground by the `.dat` file, for when this record cannot.
    pub fn attributes(self, offset_m: impl FnOnce() -> f32) -> PlantAttributes {
        let Self { yaw, scale, atlas_cell, tint, tilt, offset_mm } = self;
        let attributes = PlantAttributes { yaw, scale, tint, tilt, lift: offset_mm, ..PlantAttributes::UPRIGHT }
            .with_atlas_cell(atlas_cell);
        if offset_mm.saturating_abs() == i16::MAX { attributes.with_offset(offset_m()) } else { attributes }
    }
}
