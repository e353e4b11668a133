//! Textures, with the mip levels that Sward made for them.

use glam::UVec2;
use image::ExtendedColorType;
use image::codecs::webp::WebPEncoder;

use super::{Resource, Variant};
use crate::bake;
use crate::world::Picture;

/// How many bits of red, green, blue and alpha an array keeps. Fewer compress better, and none leaves a channel out.
#[derive(Clone, Copy)]
pub struct Channels(pub [u32; 4]);

impl Channels {
    pub const RGB: Self = Self([8, 8, 8, 0]);
    pub const RGBA: Self = Self([8; 4]);

    fn count(self) -> usize {
        self.0.iter().take_while(|&&bits| bits > 0).count()
    }

    /// For each channel, what each level becomes: the nearest of those that are kept, which include 0 and 255.
    fn rounding(self) -> Vec<[u8; 256]> {
        let table = |&bits: &u32| {
            let steps = ((1 << bits) - 1) as f32;
            std::array::from_fn(|level| ((level as f32 / 255.0 * steps).round() / steps * 255.0).round() as u8)
        };
        self.0[..self.count()].iter().map(table).collect()
    }

    /// The bytes of the channels that are kept.
    fn bytes(self, picture: &Picture) -> Vec<u8> {
        let rounding = self.rounding();
        let mut bytes = Vec::with_capacity(picture.pixels().len() * rounding.len());
        for pixel in picture.pixels() {
            for (table, &level) in rounding.iter().zip(pixel) {
                bytes.push(table[usize::from(level)]);
            }
        }
        bytes
    }
}

/// With each level as WebP.
pub fn texture(mip_levels: &[Picture]) -> Resource {
    /// The low half says that it is lossless, and the high half that it is WebP.
    const LOSSLESS_WEBP: u32 = 3 << 16;
    const FORMAT_RGBA8: u32 = 5;
    let last_levels = last_levels(mip_levels);
    let size = mip_levels[0].size();
    let header = [LOSSLESS_WEBP, FORMAT_RGBA8, (mip_levels.len() + last_levels.len()) as u32, size.x, size.y];
    let mut data: Vec<u8> = bytemuck::cast_slice(&header).to_vec();
    for file in mip_levels.iter().chain(&last_levels).map(webp) {
        data.extend((file.len() as u32).to_le_bytes());
        data.extend(file);
    }
    Resource::new("PortableCompressedTexture2D").with("_data", data)
}

/// Lossless.
pub fn webp(picture: &Picture) -> Vec<u8> {
    let mut file = Vec::new();
    let size = picture.size();
    WebPEncoder::new_lossless(&mut file)
        .encode(picture.pixels().as_flattened(), size.x, size.y, ExtendedColorType::Rgba8)
        .expect("mip levels and pages are far smaller than WebP's limit");
    file
}

/// Each layer is a list of mip levels. All are of one size.
pub fn texture_array(layers: &[impl AsRef<[Picture]>], channels: Channels) -> Resource {
    let images = layers.iter().map(|mip_levels| image(mip_levels.as_ref(), channels));
    Resource::new("Texture2DArray").with("_images", Variant::array(images))
}

fn image(mip_levels: &[Picture], channels: Channels) -> Resource {
    const FORMATS: [&str; 4] = ["Red8", "RedGreen", "RGB8", "RGBA8"];
    let mut data: Vec<u8> = Vec::new();
    for level in mip_levels.iter().chain(&last_levels(mip_levels)) {
        data.extend(channels.bytes(level));
    }
    let fields = [
        ("width", Variant::from(mip_levels[0].size().x)),
        ("height", mip_levels[0].size().y.into()),
        ("format", FORMATS[channels.count() - 1].into()),
        ("mipmaps", (mip_levels.len() > 1).into()),
        ("data", data.into()),
    ];
    Resource::new("Image").with("data", Variant::dictionary(fields))
}

/// Godot wants no mip levels, or all of them down to one texel. Those of a cut-out stop short.
fn last_levels(mip_levels: &[Picture]) -> Vec<Picture> {
    let [_, .., last] = mip_levels else { return Vec::new() };
    let halved = |size: &UVec2| (*size != UVec2::ONE).then(|| (size / 2).max(UVec2::ONE));
    std::iter::successors(halved(&last.size()), halved).map(|size| bake::shrunk(last, size.max_element())).collect()
}
