//! Binary resource files (`.res`), little-endian and in single precision.

use std::io;

use bytemuck::{NoUninit, cast_slice};
use rayon::prelude::*;

use super::variant::{References, Resource, Variant, transform_floats};

const MAGIC: &[u8] = b"RSRC";
const COMPRESSED_MAGIC: &[u8] = b"RSCC";
/// Not big-endian, not double precision, the engine's major and minor versions, and the format's.
const VERSIONS: [u32; 5] = [0, 0, 4, 2, 5];
const HAS_NAMED_RESOURCE_IDS: u32 = 1;
const RESERVED_WORDS: usize = 11;
const ZSTD_MODE: u32 = 2;
const BLOCK_BYTES: usize = 1 << 19;

/// What precedes a value, to say its type.
mod tag {
    pub const BOOL: u32 = 2;
    pub const FLOAT: u32 = 4;
    pub const STRING: u32 = 5;
    pub const VECTOR2: u32 = 10;
    pub const VECTOR3: u32 = 12;
    pub const AABB: u32 = 15;
    pub const TRANSFORM: u32 = 17;
    pub const COLOUR: u32 = 20;
    pub const OBJECT: u32 = 24;
    pub const DICTIONARY: u32 = 26;
    pub const ARRAY: u32 = 30;
    pub const BYTES: u32 = 31;
    pub const INTS: u32 = 32;
    pub const FLOATS: u32 = 33;
    pub const VECTOR3S: u32 = 35;
    pub const INT64: u32 = 40;
    pub const VECTOR2I: u32 = 45;
    pub const VECTOR3I: u32 = 47;
    pub const LONGS: u32 = 48;
    /// Follows [`OBJECT`].
    pub const INTERNAL: u32 = 2;
}

pub fn binary_resource_file(resource: &Resource) -> Vec<u8> {
    encode(resource, MAGIC)
}

/// In blocks of Zstandard.
pub fn compressed_resource_file(resource: &Resource) -> io::Result<Vec<u8>> {
    let plain = encode(resource, &[]);
    let length = u32::try_from(plain.len()).map_err(|_| io::Error::other("a resource is over Godot's 4 GiB"))?;
    // Godot expects a last block that is not full, even if that leaves it empty.
    let compress = |number: usize| {
        let block = &plain[number * BLOCK_BYTES..plain.len().min((number + 1) * BLOCK_BYTES)];
        zstd::bulk::compress(block, zstd::DEFAULT_COMPRESSION_LEVEL)
    };
    let blocks = (0..=plain.len() / BLOCK_BYTES).into_par_iter().map(compress).collect::<io::Result<Vec<_>>>()?;
    let mut header = vec![ZSTD_MODE, BLOCK_BYTES as u32, length];
    header.extend(blocks.iter().map(|block| block.len() as u32));
    Ok([COMPRESSED_MAGIC, cast_slice(&header), &blocks.concat(), COMPRESSED_MAGIC].concat())
}

fn encode(main: &Resource, magic: &[u8]) -> Vec<u8> {
    let mut references = References::default();
    references.add_resource(main);
    let properties = references.internal.iter().flat_map(|resource| &resource.properties);
    let mut names: Vec<&str> = properties.map(|(name, _)| name.as_str()).collect();
    names.sort_unstable();
    names.dedup();

    let mut file = Encoder { bytes: magic.to_vec(), references: &references };
    file.put(&VERSIONS);
    file.put_string(main.class);
    // No import metadata, the flags, and no unique id.
    file.put(&[0_u64]);
    file.put(&[HAS_NAMED_RESOURCE_IDS]);
    file.put(&[u64::MAX]);
    file.put(&[0_u32; RESERVED_WORDS]);
    file.put_count(names.len());
    for name in &names {
        file.put_string(name);
    }
    // It names no other files.
    file.put_count(0);
    file.put_count(references.internal.len());
    let mut offset_slots = Vec::new();
    for number in 0..references.internal.len() {
        file.put_string(&format!("local://{number}"));
        offset_slots.push(file.bytes.len());
        file.put(&[0_u64]);
    }
    for (resource, slot) in references.internal.iter().zip(offset_slots) {
        let offset = (file.bytes.len() as u64).to_le_bytes();
        file.bytes[slot..slot + offset.len()].copy_from_slice(&offset);
        file.put_string(resource.class);
        file.put_count(resource.properties.len());
        for (name, value) in &resource.properties {
            file.put_count(names.partition_point(|&known| known < name.as_str()));
            file.put_variant(value);
        }
    }
    file.put(MAGIC);
    file.bytes
}

struct Encoder<'a> {
    bytes: Vec<u8>,
    references: &'a References<'a>,
}

impl Encoder<'_> {
    fn put<T: NoUninit>(&mut self, items: &[T]) {
        self.bytes.extend_from_slice(cast_slice(items));
    }

    fn put_count(&mut self, count: usize) {
        self.put(&[count as u32]);
    }

    fn put_string(&mut self, text: &str) {
        self.put_count(text.len() + 1);
        self.put(text.as_bytes());
        self.bytes.push(0);
    }

    fn put_tagged<T: NoUninit>(&mut self, tag: u32, items: &[T]) {
        self.put(&[tag]);
        self.put(items);
    }

    fn put_packed<T: NoUninit>(&mut self, tag: u32, items: &[T]) {
        self.put(&[tag, items.len() as u32]);
        self.put(items);
        let padding = size_of_val(items).next_multiple_of(size_of::<u32>()) - size_of_val(items);
        self.bytes.extend(std::iter::repeat_n(0, padding));
    }

    fn put_variant(&mut self, value: &Variant) {
        match value {
            Variant::Bool(flag) => self.put_tagged(tag::BOOL, &[u32::from(*flag)]),
            Variant::Int(number) => self.put_tagged(tag::INT64, &[*number]),
            Variant::Float(number) => self.put_tagged(tag::FLOAT, &[*number]),
            Variant::String(text) => {
                self.put(&[tag::STRING]);
                self.put_string(text);
            }
            Variant::Vector2(vector) => self.put_tagged(tag::VECTOR2, &[*vector]),
            Variant::Vector2i(vector) => self.put_tagged(tag::VECTOR2I, &[*vector]),
            Variant::Vector3(vector) => self.put_tagged(tag::VECTOR3, &[*vector]),
            Variant::Vector3i(vector) => self.put_tagged(tag::VECTOR3I, &[*vector]),
            Variant::Aabb(aabb) => self.put_tagged(tag::AABB, &[aabb.min, aabb.size()]),
            Variant::Transform(transform) => self.put_tagged(tag::TRANSFORM, &transform_floats(transform)),
            Variant::Colour(colour) => self.put_tagged(tag::COLOUR, &[colour.extend(1.0)]),
            Variant::Array(items) => {
                self.put(&[tag::ARRAY, items.len() as u32]);
                for item in items {
                    self.put_variant(item);
                }
            }
            Variant::Dictionary(entries) => {
                self.put(&[tag::DICTIONARY, entries.len() as u32]);
                for (key, item) in entries {
                    self.put_variant(key);
                    self.put_variant(item);
                }
            }
            Variant::Bytes(items) => self.put_packed(tag::BYTES, items),
            Variant::Ints(items) => self.put_packed(tag::INTS, items),
            Variant::Longs(items) => self.put_packed(tag::LONGS, items),
            Variant::Floats(items) => self.put_packed(tag::FLOATS, items),
            Variant::Vector3s(items) => self.put_packed(tag::VECTOR3S, items),
            Variant::Resource(resource) => {
                self.put(&[tag::OBJECT, tag::INTERNAL, self.references.internal_number(resource) as u32]);
            }
            Variant::External { path, .. } => unreachable!("only a text file can name {path}"),
        }
    }
}
