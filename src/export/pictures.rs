//! Pixels, and PNG files of them.

use std::io;

use glam::{UVec2, Vec3, uvec2};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};
use rayon::prelude::*;

use crate::world::{Picture, byte_of};

/// Row by row, worked out in parallel.
pub fn pixels<T: Send>(size: UVec2, pixel: impl Fn(UVec2) -> T + Sync) -> Vec<T> {
    (0..size.x * size.y)
        .into_par_iter()
        .with_min_len(1 << 12)
        .map(|index| pixel(uvec2(index % size.x, index / size.x)))
        .collect()
}

pub fn opaque(colour: Vec3) -> [u8; 4] {
    colour.extend(1.0).to_array().map(byte_of)
}

pub fn png(picture: &Picture) -> io::Result<Vec<u8>> {
    encode_png(picture.size(), picture.pixels().as_flattened(), ExtendedColorType::Rgba8)
}

pub fn png16(size: UVec2, greys: &[u16]) -> io::Result<Vec<u8>> {
    encode_png(size, bytemuck::cast_slice(greys), ExtendedColorType::L16)
}

pub fn png8(size: UVec2, greys: &[u8]) -> io::Result<Vec<u8>> {
    encode_png(size, greys, ExtendedColorType::L8)
}

fn encode_png(size: UVec2, bytes: &[u8], colour: ExtendedColorType) -> io::Result<Vec<u8>> {
    let mut file = Vec::new();
    PngEncoder::new(&mut file).write_image(bytes, size.x, size.y, colour).map_err(io::Error::other)?;
    Ok(file)
}
