//! The terrain cut into Terrain3D's regions, which the import script takes one at a time.
//!
//! Godot can load no picture as large as the largest terrain, so the script does not read the EXR files.

use std::io;

use glam::{UVec2, Vec2, uvec2};
use rayon::prelude::*;
use serde::Serialize;

use super::control::{self, ControlMap};
use crate::export::pictures::pixels;
use crate::export::staging::Staging;
use crate::world::{GridRect, World};

const REGION_SIZES: [u32; 4] = [256, 512, 1024, 2048];
/// Terrain3D has this many regions on each side of the origin.
const MOST_REGIONS_ACROSS: u32 = 16;
const VERTEX_SPACING_M: [f32; 2] = [0.25, 100.0];
/// The side of Terrain3D's smallest collision shape, in quads.
const COLLISION_SHAPE_SIDE: u32 = 8;
const ZSTD_LEVEL: i32 = 1;

/// `regions.json`.
#[derive(Serialize)]
struct RegionList {
    vertex_spacing_m: f32,
    region_size: u32,
    regions: Vec<RegionFile>,
}

#[derive(Serialize)]
struct RegionFile {
    location: UVec2,
    file: String,
}

/// The nearest to the world's own that Terrain3D takes.
pub fn vertex_spacing_m(world: &World) -> f32 {
    world.terrain.spacing_m().clamp(VERTEX_SPACING_M[0], VERTEX_SPACING_M[1])
}

/// Terrain3D's vertices, laid over a world.
struct VertexGrid<'a> {
    world: &'a World,
    size: UVec2,
    samples_per_vertex: f32,
}

pub fn write(world: &World, control_map: &ControlMap, staging: &Staging) -> io::Result<()> {
    let vertex_spacing_m = vertex_spacing_m(world);
    let samples_per_vertex = vertex_spacing_m / world.terrain.spacing_m();
    let size = (world.terrain.quads().as_vec2() / samples_per_vertex).ceil().as_uvec2() + 1;
    let grid = VertexGrid { world, size, samples_per_vertex };
    let [.., largest] = REGION_SIZES;
    let fits = |side: &u32| side * MOST_REGIONS_ACROSS >= size.max_element();
    let region_size = REGION_SIZES.into_iter().find(fits).unwrap_or(largest);

    let write_region = |location: UVec2| {
        let first = location * region_size;
        let heights = pixels(UVec2::splat(region_size), |at| grid.height(first + at).to_bits());
        let controls = pixels(UVec2::splat(region_size), |at| {
            let hole = if grid.is_hole(first + at) { control::HOLE } else { 0 };
            control_map.textures(grid.sample(first + at).round().as_uvec2()) | hole
        });
        let file = format!("regions/{}_{}.bytes", location.x, location.y);
        staging
            .write(&file, &zstd::bulk::compress(bytemuck::cast_slice(&[heights, controls].concat()), ZSTD_LEVEL)?)?;
        Ok(RegionFile { location, file })
    };
    let locations: Vec<UVec2> = GridRect::from_size(size).coarsened(region_size).coords().collect();
    let regions = locations.into_par_iter().map(write_region).collect::<io::Result<_>>()?;
    staging.write("regions.json", &serde_json::to_vec_pretty(&RegionList { vertex_spacing_m, region_size, regions })?)
}

impl VertexGrid<'_> {
    /// Past the terrain's edge, the nearest place on it.
    fn sample(&self, vertex: UVec2) -> Vec2 {
        (vertex.as_vec2() * self.samples_per_vertex).min(self.world.terrain.quads().as_vec2())
    }

    fn height(&self, vertex: UVec2) -> f32 {
        let terrain = &self.world.terrain;
        let sample = self.sample(vertex);
        if sample.fract() == Vec2::ZERO {
            terrain.sample(sample.as_uvec2())
        } else {
            terrain.height_at(sample * terrain.spacing_m())
        }
    }

    /// A hole in Terrain3D is a vertex, and takes the four quads around it. What a region has beyond the terrain is
    /// all holes, so that no apron shows.
    fn is_hole(&self, vertex: UVec2) -> bool {
        if vertex.cmpge(self.size).any() {
            return !self.is_lone_vertex(vertex);
        }
        // A hole of one quad's width has no inner vertex, and grows so that it does not close.
        self.is_quad_open(vertex)
            && (self.is_inside_hole(vertex) || !corners().any(|corner| self.is_inside_hole(vertex + corner)))
    }

    /// Godot's physics refuses a collision shape that is all holes, so each keeps one vertex. It makes no triangle:
    /// its neighbours are holes, and coarser LODs use only even vertices.
    fn is_lone_vertex(&self, vertex: UVec2) -> bool {
        vertex.cmpgt(self.size).any() && vertex % COLLISION_SHAPE_SIDE == UVec2::splat(COLLISION_SHAPE_SIDE - 1)
    }

    fn is_inside_hole(&self, vertex: UVec2) -> bool {
        corners().all(|corner| self.is_quad_open(vertex.saturating_sub(corner)))
    }

    fn is_quad_open(&self, quad: UVec2) -> bool {
        let middle = (quad.as_vec2() + 0.5) * self.samples_per_vertex;
        self.world.is_hole(middle.as_uvec2().min(self.world.terrain.quads() - 1))
    }
}

fn corners() -> impl Iterator<Item = UVec2> {
    GridRect::from_size(uvec2(2, 2)).coords()
}
