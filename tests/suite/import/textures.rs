use glam::uvec2;
use sward::import::read_picture;
use sward::world::{Cutout, Picture};

use crate::support::sandbox::Sandbox;
use crate::support::*;

#[test]
fn every_texture_format_gives_the_same_pixels() {
    let sandbox = Sandbox::new();
    let atlas = atlas();
    let mut header = [0_u32; 32];
    header[0] = u32::from_le_bytes(*b"DDS ");
    header[1] = 124;
    header[2] = 0x100f;
    header[3] = 32;
    header[4] = 128;
    header[5] = 512;
    header[19..28].copy_from_slice(&[32, 0x41, 0, 32, 0xff, 0xff00, 0xff_0000, 0xff00_0000, 0x1000]);
    let dds = sandbox.write("atlas.dds", [bytemuck::cast_slice(&header), atlas.pixels().as_flattened()].concat());
    for path in
        ["a.tga", "a.bmp", "a.png", "a.webp"].map(|name| sandbox.write_picture(name, &atlas)).into_iter().chain([dds])
    {
        assert!(read_picture(&path).unwrap() == atlas, "{}", path.display());
    }

    let mut pcx = [0_u8; 128];
    pcx[..12].copy_from_slice(&[10, 5, 1, 8, 0, 0, 0, 0, 1, 0, 0, 0]);
    pcx[65] = 3;
    pcx[66] = 2;
    let picture = read_picture(&sandbox.write("two.pcx", [&pcx[..], &[1, 2, 3, 4, 5, 6]].concat())).unwrap();
    assert_eq!(picture.pixels(), [[1, 3, 5, 255], [2, 4, 6, 255]]);
}

#[test]
fn a_flat_black_or_magenta_background_is_keyed_out_by_itself() {
    let on = |background: [u8; 4]| {
        Picture::from_fn(uvec2(20, 20), |at| {
            if (6..14).contains(&at.x) && at.y > 5 { [20, 140, 30, 255] } else { background }
        })
    };
    assert_eq!(on([250, 3, 252, 255]).background_key(), Some([255, 0, 255]));
    assert_eq!(on([90, 120, 200, 255]).background_key(), None);
    assert_eq!(on([0; 4]).background_key(), None);
    let keyed = on([0, 0, 0, 255]);
    let cut = keyed.cut_out(Cutout { colour_key: keyed.background_key(), flip: true });
    assert_eq!([uvec2(10, 0), uvec2(10, 19), uvec2(0, 0)].map(|at| cut.pixel(at)[3]), [255, 0, 0]);
}

#[test]
fn an_unused_alpha_channel_of_zeros_is_opaque() {
    let path = Sandbox::new();
    let picture =
        read_picture(&path.write_picture("old.tga", &Picture::new(uvec2(2, 1), vec![[9, 8, 7, 0]; 2]))).unwrap();
    assert_eq!(picture.transparent_share(), 0.0);
}
