use glam::{uvec2, vec2};
use sward::import::read_freeworld;
use sward::progress::Progress;
use sward::world::{Art, Mesh};

use crate::support::sandbox::Sandbox;
use crate::support::*;

pub const QUIRKY_XML: &str = r#"<!-- An export with every quirk that real ones have -->
<FREEWORLD3D Version="2.0">
<Environment><Viewport Fov="0"/></Environment>
<Terrain size="3" Step="10,000000"><Heightmap File="/island/Terrain/HEIGHT.raw" Format="16bit RAW" Scale="0,500000"/></Terrain>
<Vegetation count="3">
    <Layer name="Palms" Width="0,25" Height="2" RenderDistance="0,000000" DataFile="island/vegetation/palms.dat" Type="MESH"
        Mesh="C:\Games\island\vegetation\leaf.3ds" Texture="-1"/>
    <layer Name="Palms" DataFile="vegetation/absent.dat" Type="MESH" Mesh="vegetation/absent.x" Texture="-1"/>
    <Layer name="Reeds" DataFile="vegetation\palms.dat" Type="Quads" Texture="vegetation/leaf.tga" TintFrom="0,000000,300.5,7" TintTo="1,5,2,5,3,5"/>
</Vegetation>
</FREEWORLD3D>"#;

/// Two plants, both listed in the wrong cell of a grid that does not match the terrain.
pub fn dat() -> Vec<u8> {
    let positions = [4.0_f32, 99.0, 15.0, 20.2, 99.0, 1.0].map(f32::to_bits);
    bytemuck::cast_slice(&[&[2, 1, 0, 2][..], &positions].concat()).to_vec()
}

pub fn write_quirky_export(sandbox: &Sandbox) {
    sandbox.write("island/world.xml", QUIRKY_XML);
    sandbox.write("island/terrain/height.raw", bytemuck::cast_slice(&[0_u16, 2, 4, 6, 8, 10, 12, 14, 16]));
    sandbox.write("island/vegetation/palms.dat", dat());
    sandbox.write("island/vegetation/leaf.3ds", super::meshes::three_ds(&[]));
    sandbox.write_picture("island/vegetation/leaf.png", &atlas());
}

#[test]
fn no_quirk_stops_an_import() {
    let sandbox = Sandbox::new();
    write_quirky_export(&sandbox);
    let imported = read_freeworld(&sandbox.path("island/world.xml"), &Progress::default()).unwrap();
    let world = imported.value;
    assert_eq!(
        (world.terrain.samples(), world.terrain.spacing_m(), world.terrain.sample(uvec2(2, 1))),
        (uvec2(3, 3), 10.0, 5.0)
    );
    assert_eq!(
        world.layers.iter().map(|layer| (layer.name(), layer.plants.count())).collect::<Vec<_>>(),
        [("Palms", 2), ("Palms 2", 0), ("Reeds", 2)]
    );
    assert!(places(&world, "Palms").contains(&vec2(4.0, 15.0)) && places(&world, "Palms").contains(&vec2(20.0, 1.0)));

    let Art::Mesh(palm) = &world.layers[0].art else { panic!("not a mesh") };
    assert_eq!(
        (palm.bounds().max.z, palm.textures().len(), world.layers[0].settings.width),
        (2.0, 1, 0.25),
        "meshes are used as stored"
    );
    assert!(world.layers[1].art.hash() == Mesh::placeholder().hash() && world.layers[2].art.hash() == atlas().hash());
    assert_eq!(world.layers[2].settings.variation.tint, [[0, 255, 7], [1, 2, 3]]);
    assert_mentions(&imported.warnings.join("\n"), &["absent.x", "placeholder", "absent.dat"]);
}
