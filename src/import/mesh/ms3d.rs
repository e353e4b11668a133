//! Milkshape 3D's binary format. Joints and animation, which follow the materials, are not read.

use anyhow::{Context, ensure};
use glam::{Affine3A, Vec3, Vec4, vec2};

use super::builder::{MeshBuilder, SourceMaterial, colour_from_screen};
use super::textures::TextureSource;
use crate::import::binary::Cursor;
use crate::world::Vertex;

pub fn parse(bytes: &[u8]) -> anyhow::Result<MeshBuilder> {
    let mut file = Cursor(bytes);
    ensure!(file.bytes(10)? == b"MS3D000000", "it is not a binary Milkshape file");
    let version: i32 = file.value()?;
    ensure!(matches!(version, 3 | 4), "it is Milkshape version {version}; Sward reads 3 and 4");

    let positions = records(&mut file, |file| {
        let (_flags, position, _bone_and_uses) = (file.bytes(1)?, file.value::<Vec3>()?, file.bytes(2)?);
        Ok(position)
    })?;
    let triangles = records(&mut file, |file| {
        let (_flags, indices, normals) = (file.bytes(2)?, file.value::<[u16; 3]>()?, file.value::<[Vec3; 3]>()?);
        let ([u, v], _groups) = (file.value::<[[f32; 3]; 2]>()?, file.bytes(2)?);
        let corner = |corner: usize| {
            let position = *positions
                .get(usize::from(indices[corner]))
                .context("a triangle refers to a vertex that is not there")?;
            anyhow::Ok(Vertex { normal: normals[corner], uv: vec2(u[corner], v[corner]), ..Vertex::at(position) })
        };
        Ok([corner(0)?, corner(1)?, corner(2)?])
    })?;
    let groups = records(&mut file, |file| {
        let (_flags_and_name, members, material) = (file.bytes(33)?, file.counted::<u16>()?, file.value::<i8>()?);
        Ok((members, usize::try_from(material).ok()))
    })?;

    let mut builder = MeshBuilder::default();
    builder.materials = records(&mut file, |file| {
        let (_name_and_ambient, diffuse, _shine_and_mode) = (file.bytes(48)?, file.value::<Vec4>()?, file.bytes(41)?);
        let (texture, opacity) =
            (TextureSource::file(&file.padded_text(128)?), TextureSource::file(&file.padded_text(128)?));
        Ok(SourceMaterial {
            colour: Some(colour_from_screen(diffuse.truncate())),
            texture,
            opacity,
            ..SourceMaterial::default()
        })
    })?;
    for (members, material) in groups {
        let members: Option<Vec<_>> = members.iter().map(|&index| triangles.get(usize::from(index)).copied()).collect();
        builder.add(
            material,
            members.context("a group refers to a triangle that is not there")?.into_flattened(),
            Affine3A::IDENTITY,
        )?;
    }
    Ok(builder)
}

/// A 16-bit count, then that many records.
fn records<T>(file: &mut Cursor, record: impl Fn(&mut Cursor) -> anyhow::Result<T>) -> anyhow::Result<Vec<T>> {
    (0..file.value::<u16>()?).map(|_| record(file)).collect()
}
