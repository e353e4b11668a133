//! Baked light on the ground, and whether it still fits the world.

mod bake;

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use bytemuck::{Pod, cast_slice};
use glam::UVec2;
use rayon::prelude::*;
use twox_hash::XxHash3_64;

use crate::progress::{Cancelled, Progress};
use crate::world::{ContentHash, Grid, HeightTile, Picture, Sky, World, limits};

#[derive(Debug, Clone, PartialEq)]
pub struct Lightmap {
    /// Stretched over the terrain.
    pub picture: Arc<Picture>,
    /// A digest of the ground, the sun and the shadow casters that it shows; `None` if they are not known.
    pub inputs: Option<ContentHash>,
}

impl Lightmap {
    /// The measured peak of memory while one is baked.
    pub const BAKE_BYTES_PER_PIXEL: u64 = 30;

    /// With `longer_side` pixels along the terrain's longer side.
    pub fn bake(world: &World, longer_side: u32, progress: &Progress) -> Result<Self, Cancelled> {
        let shown = world.without_hidden_plants();
        let picture = Arc::new(bake::bake(&shown, longer_side, progress)?);
        Ok(Self { picture, inputs: Some(inputs_of(&shown)) })
    }

    /// A picture from elsewhere, which is taken to show `world` as it is now.
    pub fn showing(world: &World, picture: Arc<Picture>) -> Self {
        Self { picture, inputs: Some(inputs_of(&world.without_hidden_plants())) }
    }

    /// Whether nothing that it shows has changed.
    pub fn fits(&self, world: &World) -> bool {
        self.inputs == Some(inputs_of(&world.without_hidden_plants()))
    }

    /// Itself if it fits `world`, and otherwise baked again at the same size.
    pub fn up_to_date(&self, world: &World, progress: &Progress) -> Result<Self, Cancelled> {
        if self.fits(world) {
            return Ok(self.clone());
        }
        let longer_side = limits::LIGHTMAP_SIZE.clamp(self.picture.size().max_element() as f32);
        Self::bake(world, longer_side as u32, progress)
    }
}

/// Digests all that a bake reads of a world that has no hidden plants.
fn inputs_of(world: &World) -> ContentHash {
    let mut hasher = XxHash3_64::new();
    let Sky { hour, sun, sun_colour, ambient_colour, ambient, haze: _, clouds: _ } = world.environment.sky;
    hasher.write(cast_slice(sun.as_ref().map_or(std::slice::from_ref(&hour), |angles| angles)));
    hasher.write(cast_slice(&[sun_colour, ambient_colour]));
    hasher.write(cast_slice(&[ambient, world.terrain.spacing_m()]));
    hasher.write(cast_slice(&[world.terrain.samples()]));
    hash_tiles(&mut hasher, world.terrain.tiles(), HeightTile::heights);

    for layer in bake::casting_layers(world).filter(|layer| layer.plants.count() > 0) {
        (layer.art.hash(), layer.settings.cutout(), layer.atlas_cell_count()).hash(&mut hasher);
        hasher.write(cast_slice(&[layer.stretch()]));
        hash_tiles(&mut hasher, layer.plants.cells(), Vec::as_slice);
    }
    let scene = &world.scene;
    for object in scene.objects.all().filter(|object| scene.layer(object.layer).is_some_and(|layer| layer.visible)) {
        let pose = object.pose;
        scene.model(object.model).map(|model| model.mesh.hash()).hash(&mut hasher);
        hasher.write(cast_slice(&[pose.position(&world.terrain), pose.rotation, pose.scale]));
    }
    ContentHash(hasher.finish())
}

fn hash_tiles<Tile: Send + Sync, Item: Pod>(hasher: &mut XxHash3_64, grid: &Grid<Tile>, items: fn(&Tile) -> &[Item]) {
    let hash_tile = |(at, tile): (UVec2, &Arc<Tile>)| ContentHash::of([cast_slice(&[at]), cast_slice(items(tile))]).0;
    let hashes: Vec<u64> = grid.tiles().collect::<Vec<_>>().into_par_iter().map(hash_tile).collect();
    hasher.write(cast_slice(&hashes));
}
