//! Freeworld3D's vegetation workflow, from an empty window to an export.

use glam::{Vec2, Vec3Swizzles, vec2};
use sward::app::Command;
use sward::world::Picture;

use super::User;
use crate::support::exported::Exported;
use crate::support::sandbox::Sandbox;
use crate::support::*;

#[test]
fn create_paint_save_reopen_and_export() {
    let sandbox = Sandbox::new();
    let grey = |level: u32| [level as u8, level as u8, level as u8, 255];
    sandbox.write_picture("hill.bmp", &Picture::from_fn(glam::uvec2(97, 65), |at| grey(at.x + 2 * (64 - at.y))));
    let mut user = User::start(&sandbox, None);

    user.clicks(&["New Terrain…", "From a Heightmap"]);
    user.enter("Heightmap", sandbox.text_path("hill.bmp"));
    user.enter("Heights to", "25,5");
    user.clicks(&["Create", "Vegetation", "New", "Billboards"]);
    user.enter("Name", "Grass");
    user.click("Browse for Texture");
    user.enter("Path", sandbox.text_path("atlas.png"));
    user.click("OK");

    for (field, value) in [("Width", 0.4), ("Height", 0.4), ("Density", 5.0), ("Radius", 5.0), ("Hardness", 1.0)] {
        user.enter(field, value);
    }
    user.click("Paint");
    user.drag(&[[15.0, 15.0], [35.0, 15.0]]);
    user.enter("Cell Count", 4);
    user.enter("Texture Cell Index", 2);
    user.drag(&[[20.0, 45.0]]);
    user.click("Cell 3");
    user.drag(&[[45.0, 45.0]]);
    user.click("Random Cell");
    user.drag(&[[75.0, 45.0]]);

    user.clicks(&["New", "Custom Mesh"]);
    user.enter("Mesh", sandbox.text_path("spike.obj"));
    user.click("OK");
    user.enter("Density", 0.5);
    user.drag(&[[75.0, 15.0]]);

    assert_eq!(user.editor().title(), "Untitled* - Sward");
    user.command(Command::Save);
    user.enter("Path", sandbox.text_path("level"));
    assert_eq!(user.editor().title(), "level - Sward");
    let saved = contents(&user.world());

    let mut user = User::start(&sandbox, None);
    user.clicks(&["File", "Open Recent", "level.sward"]);
    assert!(contents(&user.world()) == saved);
    user.click("Export…");
    user.enter("Folder", sandbox.text_path("game"));
    user.click("Export");

    let export = Exported::read(&sandbox.path("game"));
    let grass = export.plants("Grass");
    let spikes = export.plants("spike");
    assert_eq!(
        ["Width", "Height", "CellCount", "Type"].map(|key| export.layer("Grass")[key].clone()),
        ["0.4", "0.4", "4", "BILLBOARD"]
    );
    assert_near(export.ground(vec2(96.0, 0.0)), 22.4, 0.01);
    grass.iter().chain(&spikes).for_each(|(position, _)| assert_near(position.y, export.ground(position.xz()), 0.002));

    let cells_near = |from: Vec2, to: Vec2| {
        let near = grass.iter().filter(|(position, _)| position.xz().distance(position.xz().clamp(from, to)) < 5.05);
        near.fold([0; 4], |mut counts, (_, attributes)| {
            counts[usize::from(attributes[2])] += 1;
            counts
        })
    };
    let patches = [(15.0, 35.0, 15.0), (20.0, 20.0, 45.0), (45.0, 45.0, 45.0), (75.0, 75.0, 45.0)]
        .map(|(from, to, z)| cells_near(vec2(from, z), vec2(to, z)));
    let wanted = [[1393, 0, 0, 0], [0, 0, 393, 0], [0, 0, 0, 393], [98; 4]];
    patches
        .as_flattened()
        .iter()
        .zip(wanted.as_flattened())
        .for_each(|(&got, &want)| assert_near(got, want, if want > 0 { 28 } else { 0 }));
    assert_eq!(patches.as_flattened().iter().sum::<i32>() as usize, grass.len());
    assert_near(spikes.len() as f32, 39, 5);
    assert!(
        export.layer("spike")["Type"] == "MESH"
            && spikes.iter().all(|(position, _)| position.xz().distance(vec2(75.0, 15.0)) < 5.05)
    );
}
