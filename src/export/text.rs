//! The text formats: the terrain as OBJ, and plants as CSV.

use std::fs::File;
use std::io::{self, BufWriter, Write};

use rayon::prelude::*;

use super::staging::Staging;
use super::{ExportOptions, ExportProblem, ground, instances, names, surface};
use crate::progress::Progress;
use crate::world::{GridRect, Layer, Vertex, World};

/// Makes each item's text in parallel, a few at a time, and writes them in order.
fn write_in_order<T: Sync>(
    file: &mut impl Write,
    items: &[T],
    progress: &Progress,
    text: impl Fn(&T, &mut Vec<u8>) -> io::Result<()> + Sync,
) -> Result<(), ExportProblem> {
    for group in items.chunks(4 * rayon::current_num_threads()) {
        let make = |item: &T| {
            let mut bytes = Vec::new();
            text(item, &mut bytes).map(|()| bytes)
        };
        group
            .par_iter()
            .map(make)
            .collect::<io::Result<Vec<_>>>()?
            .iter()
            .try_for_each(|bytes| file.write_all(bytes))?;
        progress.advance(group.len())?;
    }
    Ok(file.flush()?)
}

pub fn write_obj(
    world: &World,
    options: &ExportOptions,
    staging: &Staging,
    progress: &Progress,
) -> Result<(), ExportProblem> {
    staging.check_ahead(&["terrain.mtl", "terrain.obj", "terrain.png"])?;
    staging.write_png("terrain.png", &ground::colour_map(world))?;
    staging.write("terrain.mtl", b"newmtl ground\nKd 1 1 1\nKs 0 0 0\nmap_Kd terrain.png\n")?;
    let mut file = BufWriter::new(File::create(staging.create("terrain.obj")?)?);
    let chunks = instances::chunks(world);
    writeln!(file, "mtllib terrain.mtl\no Terrain\nusemtl ground")?;
    progress.begin(chunks.len());
    write_in_order(&mut file, &chunks, progress, |&chunk, text| {
        let (vertices, indices) = surface::triangles(world, chunk, options.error_m);
        for Vertex { position: p, normal: n, uv, .. } in &vertices {
            writeln!(
                text,
                "v {} {} {}\nvn {:.4} {:.4} {:.4}\nvt {} {}",
                p.x,
                p.y,
                p.z,
                n.x,
                n.y,
                n.z,
                uv.x,
                1.0 - uv.y
            )?;
        }
        // Negative indices count back from the latest vertex, so a chunk need not know those before it.
        for corners in indices.as_chunks::<3>().0 {
            let [a, b, c] = corners.map(|index| i64::from(index) - vertices.len() as i64);
            writeln!(text, "f {a}/{a}/{a} {b}/{b}/{b} {c}/{c}/{c}")?;
        }
        Ok(())
    })
}

pub fn write_csv(world: &World, staging: &Staging, progress: &Progress) -> Result<(), ExportProblem> {
    let cells_of = |layer: &Layer| {
        layer.plants.cells().tiles().map(|(at, _)| GridRect::from_corner(at, glam::UVec2::ONE)).collect::<Vec<_>>()
    };
    progress.begin(world.layers.iter().map(|layer| cells_of(layer).len()).sum());
    for (layer, stem) in world.layers.iter().zip(names::file_stems(world.layers.iter().map(Layer::name))) {
        let mut file = BufWriter::new(File::create(staging.create(&format!("plants/{stem}.csv"))?)?);
        writeln!(file, "x,y,z,yaw,tilt_x,tilt_z,scale,cell")?;
        write_in_order(&mut file, &cells_of(layer), progress, |&cell, text| {
            layer.plants.in_cells(cell).try_for_each(|(position, plant)| {
                let foot = world.terrain.point_at(position.xz());
                let tilt = plant.tilt_radians().map(f32::to_degrees);
                let y = foot.y + plant.offset_m();
                let yaw = plant.yaw_radians().to_degrees();
                let cell = layer.shown_atlas_cell(plant);
                writeln!(text, "{},{y},{},{yaw},{},{},{},{cell}", foot.x, foot.z, tilt.x, tilt.y, plant.scale_factor())
            })
        })?;
    }
    Ok(())
}
