//! Values that a script may give in a shorter form.

use glam::{Vec2, Vec3};
use schemars::JsonSchema;
use serde::{Deserialize, Deserializer};

#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a number, or one for each axis")]
pub enum OneOr<Each> {
    One(f32),
    Each(Each),
}

fn read<'de, T: Deserialize<'de>, D: Deserializer<'de>>(source: D, from_one: fn(f32) -> T) -> Result<T, D::Error> {
    Ok(match OneOr::deserialize(source)? {
        OneOr::One(number) => from_one(number),
        OneOr::Each(vector) => vector,
    })
}

pub fn both_axes<'de, D: Deserializer<'de>>(source: D) -> Result<Vec2, D::Error> {
    read(source, Vec2::splat)
}

pub fn all_axes<'de, D: Deserializer<'de>>(source: D) -> Result<Vec3, D::Error> {
    read(source, Vec3::splat)
}

pub fn about_y<'de, D: Deserializer<'de>>(source: D) -> Result<Vec3, D::Error> {
    read(source, |degrees| Vec3::ZERO.with_y(degrees))
}

/// A setting that is off, on, or on with a value.
#[derive(serde::Serialize, serde::Deserialize, schemars::JsonSchema)]
#[serde(untagged, expecting = "expected true, false, or a value of the kind that docs/scripts.md gives")]
pub enum FlagOr<T> {
    Flag(bool),
    Value(T),
}
