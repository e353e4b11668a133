//! Reads a Custom Export the way a game would, from the documented format and with none of Sward's readers.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, uvec2};

pub struct Exported {
    folder: PathBuf,
    xml: String,
    pub samples: UVec2,
    pub step: f32,
    pub lift: f32,
    pub heights: Vec<f32>,
}

impl Exported {
    pub fn read(folder: &Path) -> Self {
        let xml = fs::read_to_string(folder.join("world.xml")).unwrap();
        let mut export =
            Self { folder: folder.to_owned(), xml, samples: UVec2::ZERO, step: 0.0, lift: 0.0, heights: Vec::new() };
        let terrain = export.elements("Terrain").remove(0);
        let heightmap = export.elements("Heightmap").remove(0);
        export.samples =
            uvec2(terrain["Size"].parse().unwrap(), terrain.get("SizeZ").unwrap_or(&terrain["Size"]).parse().unwrap());
        export.step = terrain["Step"].parse().unwrap();
        export.lift = terrain.get("Lift").map_or(0.0, |lift| lift.parse().unwrap());
        let raw = export.file(&heightmap["File"]);
        let scale = heightmap["Scale"].parse::<f32>().unwrap();
        export.heights = raw.as_chunks().0.iter().map(|&bytes| f32::from(u16::from_le_bytes(bytes)) * scale).collect();
        assert_eq!(export.heights.len() as u32, export.samples.element_product());
        export
    }

    pub fn file(&self, name: &str) -> Vec<u8> {
        fs::read(self.folder.join(name)).unwrap()
    }

    /// The attributes of each element with this name.
    pub fn elements(&self, name: &str) -> Vec<HashMap<String, String>> {
        let document = roxmltree::Document::parse(&self.xml).unwrap();
        let elements = document.descendants().filter(|node| node.has_tag_name(name));
        elements
            .map(|node| {
                node.attributes().map(|attribute| (attribute.name().into(), attribute.value().into())).collect()
            })
            .collect()
    }

    pub fn layer(&self, name: &str) -> HashMap<String, String> {
        self.elements("Layer").into_iter().find(|layer| layer["name"] == name).unwrap()
    }

    /// Each plant's position and attribute bytes. Each must lie in the quad that lists it.
    pub fn plants(&self, layer: &str) -> Vec<(Vec3, [u8; 8])> {
        let dat = self.file(&self.layer(layer)["DataFile"]);
        let attr = self.file(&self.layer(layer)["AttrFile"]);
        let mut words = dat.as_chunks::<4>().0.iter().map(|&bytes| u32::from_le_bytes(bytes));
        let grid = uvec2(words.next().unwrap(), words.next().unwrap());
        assert_eq!(grid, self.samples - 1);
        let mut positions = Vec::new();
        for quad in (0..grid.element_product()).map(|index| uvec2(index % grid.x, index / grid.x)) {
            for _ in 0..words.next().unwrap() {
                let position = Vec3::from([(); 3].map(|()| f32::from_bits(words.next().unwrap())));
                assert!(
                    (position.xz() / self.step - quad.as_vec2() - 0.5).abs().max_element() < 0.501,
                    "{position} is not in {quad}"
                );
                positions.push(position);
            }
        }
        assert_eq!((words.next(), &attr[..8], attr.len()), (None, &b"SWATTR\x01\0"[..], 16 + 8 * positions.len()));
        assert_eq!(attr[8..16], (positions.len() as u64).to_le_bytes());
        positions.into_iter().zip(attr[16..].as_chunks().0.iter().copied()).collect()
    }

    /// The height of the exported triangles.
    pub fn ground(&self, xz: Vec2) -> f32 {
        let quad = (xz / self.step).as_uvec2().min(self.samples - 2);
        let Vec2 { x: u, y: v } = xz / self.step - quad.as_vec2();
        let h = |x: u32, z: u32| self.heights[((quad.y + z) * self.samples.x + quad.x + x) as usize];
        if u + v < 1.0 {
            h(0, 0) + (h(1, 0) - h(0, 0)) * u + (h(0, 1) - h(0, 0)) * v
        } else {
            h(1, 1) + (h(0, 1) - h(1, 1)) * (1.0 - u) + (h(1, 0) - h(1, 1)) * (1.0 - v)
        }
    }
}
