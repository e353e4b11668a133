// Bind group 1 of billboards, meshes and impostors, with their alpha testing and their foliage shading.

import package::frame::frame;
import package::lighting::shade;
import package::structs::MaterialUniform;
import package::variant::{CASCADES, MULTISAMPLED};

@group(1) @binding(0) var<uniform> material: MaterialUniform;
@group(1) @binding(1) var albedo_texture: texture_2d_array<f32>;
@group(1) @binding(2) var normal_texture: texture_2d_array<f32>;

// A fragment that covers less of its pixel is discarded.
const MIN_COVERAGE = 0.02;

// How much of a pixel a texel's alpha covers: all or nothing, or for alpha-to-coverage a ramp one pixel wide.
fn alpha_coverage(alpha: f32, threshold: f32) -> f32 {
    const MIN_ALPHA_PER_PIXEL = 1e-3;
    if MULTISAMPLED {
        return saturate((alpha - threshold) / max(fwidth(alpha), MIN_ALPHA_PER_PIXEL) + 0.5);
    }
    return step(threshold, alpha);
}

// An even scatter of values strictly between 0 and 1, for cross-fading a mesh and its impostor.
fn dither(pixel: vec2f) -> f32 {
    const R2_SEQUENCE_STEP = vec2f(0.7548777, 0.5698403);
    const MARGIN = 0.001;
    return fract(dot(floor(pixel + frame.tile_origin_px), R2_SEQUENCE_STEP) + MARGIN) * (1.0 - 2.0 * MARGIN) + MARGIN;
}

// Leaves wrap the light around, and glow when it is behind them.
fn shade_material(albedo: vec3f, normal: vec3f, relative: vec3f, sun_visibility: f32, sky_visibility: f32) -> vec3f {
    const WRAP = 0.38;
    const TRANSLUCENCY = 0.5;
    const LIGHT_THROUGH_SHADOW = 0.12;
    // How much ambient occlusion dims the sun too.
    const SUN_OCCLUSION = 0.55;
    let n_dot_l = dot(normal, frame.towards_sun);
    let backlight = saturate(dot(normalize(relative), frame.towards_sun));
    let leaf_diffuse = saturate(n_dot_l * (1.0 - WRAP) + WRAP) + backlight * backlight * backlight * TRANSLUCENCY;
    let diffuse = mix(max(n_dot_l, 0.0), leaf_diffuse, material.is_foliage);

    let shadow = mix(sun_visibility, 1.0, LIGHT_THROUGH_SHADOW * material.is_foliage);
    let shadowed = shadow * ((1.0 - SUN_OCCLUSION) + SUN_OCCLUSION * sky_visibility);
    // Without shadow maps, the baked ambient occlusion stands in for them.
    return shade(albedo, normal, diffuse * select(sky_visibility, shadowed, CASCADES > 0), sky_visibility);
}
