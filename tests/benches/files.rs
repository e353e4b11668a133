//! Files of any size, in the formats that Sward reads and cannot write.

use bytemuck::cast_slice;
use glam::{UVec2, Vec3};
use sward::world::{GridRect, Terrain};

use crate::support::hillside;

/// Each with its name. A mesh has 18 times fewer corners a side than a raster, which keeps it within 16-bit indices.
pub fn all(side: u32) -> Vec<(&'static str, Vec<u8>)> {
    let land = hillside(UVec2::splat(side), 1.0);
    let mesh = Sheet::new(side / 18);
    let heights = land.read(land.rect());
    let rows: Vec<String> = heights.chunks(side as usize).map(|row| joined(row, " ")).collect();
    vec![
        ("land.asc", format!("ncols {side}\nnrows {side}\ncellsize 1\n{}\n", rows.join("\n")).into_bytes()),
        ("N10E010.hgt", heights.iter().flat_map(|&height| (height as i16).to_be_bytes()).collect()),
        ("land.dds", dds(side, &heights)),
        ("land.pcx", pcx(side as u16, &heights)),
        ("sheet.obj", mesh.obj().into_bytes()),
        ("sheet.fbx", mesh.fbx().into_bytes()),
        ("sheet.dae", mesh.collada().into_bytes()),
        ("sheet.3ds", mesh.three_ds()),
        ("sheet.ms3d", mesh.ms3d()),
    ]
}

fn joined<T: ToString>(values: impl IntoIterator<Item = T>, between: &str) -> String {
    values.into_iter().map(|value| value.to_string()).collect::<Vec<_>>().join(between)
}

fn dds(side: u32, heights: &[f32]) -> Vec<u8> {
    let mut header = [0_u32; 32];
    header[..6].copy_from_slice(&[u32::from_le_bytes(*b"DDS "), 124, 0x100f, side, side, 4 * side]);
    header[19..28].copy_from_slice(&[32, 0x41, 0, 32, 0xff, 0xff00, 0xff_0000, 0xff00_0000, 0x1000]);
    cast_slice(&header).iter().copied().chain(heights.iter().flat_map(|&height| [height as u8; 4])).collect()
}

/// Levels under 192 need no run-length marks.
fn pcx(side: u16, heights: &[f32]) -> Vec<u8> {
    let mut header = [0_u8; 128];
    header[..12].copy_from_slice(cast_slice(&[0x050a, 0x0801, 0, 0, side - 1, side - 1]));
    header[64..68].copy_from_slice(cast_slice(&[0x0300, side]));
    let planes = heights.chunks(side.into()).flat_map(|row| [row; 3]).flatten();
    header.into_iter().chain(planes.map(|&height| height as u8)).collect()
}

struct Sheet {
    points: Vec<Vec3>,
    faces: Vec<[u16; 3]>,
}

impl Sheet {
    fn new(side: u32) -> Self {
        let land: Terrain = hillside(UVec2::splat(side), 1.0);
        let corners = GridRect::from_size(land.quads()).coords().map(|quad| land.rect().index_of(quad) as u16);
        let row = side as u16;
        Self {
            points: land.rect().coords().map(|at| land.point_at(at.as_vec2())).collect(),
            faces: corners.flat_map(|at| [[at, at + row, at + 1], [at + 1, at + row, at + row + 1]]).collect(),
        }
    }

    fn numbers(&self, between: &str) -> String {
        joined(cast_slice::<_, f32>(&self.points), between)
    }

    fn obj(&self) -> String {
        let points = self.points.iter().map(|point| format!("v {}\n", joined(point.to_array(), " ")));
        points.chain(self.faces.iter().map(|face| format!("f {}\n", joined(face.map(|at| at + 1), " ")))).collect()
    }

    fn fbx(&self) -> String {
        let corners = joined(self.faces.iter().flat_map(|&[a, b, c]| [a.into(), b.into(), !i32::from(c)]), ",");
        let points = self.numbers(",");
        let numbers = 3 * self.points.len();
        let indices = 3 * self.faces.len();
        format!(
            "; FBX 7.4.0 project file\nObjects: {{\nGeometry: 1, \"Geometry::\", \"Mesh\" {{\n\
             Vertices: *{numbers} {{ a: {points} }}\nPolygonVertexIndex: *{indices} {{ a: {corners} }}\n}}\n\
             Model: 2, \"Model::Sheet\", \"Mesh\" {{ }}\n}}\nConnections: {{\nC: \"OO\",2,0\nC: \"OO\",1,2\n}}\n"
        )
    }

    fn collada(&self) -> String {
        let points = self.numbers(" ");
        let corners = joined(self.faces.as_flattened(), " ");
        format!(
            r##"<COLLADA><geometry id="g"><mesh><source id="p"><float_array>{points}</float_array><accessor stride="3"/></source>
<triangles><input semantic="POSITION" source="#p"/><p>{corners}</p></triangles></mesh></geometry>
<visual_scene><node><instance_geometry url="#g"/></node></visual_scene></COLLADA>"##
        )
    }

    fn three_ds(&self) -> Vec<u8> {
        let chunk =
            |id: u16, body: Vec<u8>| [&id.to_le_bytes()[..], &(body.len() as u32 + 6).to_le_bytes(), &body].concat();
        let faces = counted(self.faces.iter().map(|&[a, b, c]| cast_slice(&[a, b, c, 0]).to_vec()));
        let points = counted(self.points.iter().map(|point| bytemuck::bytes_of(point).to_vec()));
        let mesh = chunk(0x4100, [chunk(0x4110, points), chunk(0x4120, faces)].concat());
        chunk(0x4d4d, chunk(0x3d3d, chunk(0x4000, [b"sheet\0".to_vec(), mesh].concat())))
    }

    fn ms3d(&self) -> Vec<u8> {
        let points = counted(self.points.iter().map(|point| [&[0], bytemuck::bytes_of(point), &[255, 0]].concat()));
        let faces = counted(self.faces.iter().map(|face| [&[0; 2], cast_slice(face), &[0; 62]].concat()));
        let members = counted((0..self.faces.len() as u16).map(|face| face.to_le_bytes().to_vec()));
        [&b"MS3D000000\x04\0\0\0"[..], &points, &faces, &[1, 0], &[0; 33], &members, &[255, 0, 0]].concat()
    }
}

fn counted(records: impl ExactSizeIterator<Item = Vec<u8>>) -> Vec<u8> {
    (records.len() as u16).to_le_bytes().into_iter().chain(records.flatten()).collect()
}
