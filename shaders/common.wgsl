// Shared by every shader: the frame, light, shadow and haze. `src/render/pipelines.rs` puts the variant's
// constants in front. "Relative" positions are measured from the eye.

struct Frame {
    clip_from_relative: mat4x4f,
    shadow_from_relative: array<mat4x4f, 4>,
    shadow_texel_m: vec4f,
    eye: vec3f,
    seconds: f32,
    right: vec3f,
    slope_x: f32,
    up: vec3f,
    slope_y: f32,
    forward: vec3f,
    skirt_slope: f32,
    sun: vec3f,
    haze_per_m: f32,
    sun_light: vec3f,
    wind: f32,
    ambient_light: vec3f,
    overlay: f32,
    horizon: vec3f,
    impostors_only: f32,
    zenith: vec3f,
    spacing_m: f32,
    water_colour: vec3f,
    water_level: f32,
    water_clarity_m: f32,
    water_ripples: f32,
    water_endless: f32,
    water_mirrors: f32,
    wireframe: f32,
    contour_m: f32,
    grid_m: f32,
    clouds: f32,
    // The terrain's size along X and Z.
    extent_m: vec2f,
    // The frame's pixel at the target's top-left corner.
    tile_origin: vec2f,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var repeating: sampler;
@group(0) @binding(3) var comparing: sampler_comparison;
@group(0) @binding(4) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(5) var noise_texture: texture_2d_array<f32>;
@group(0) @binding(6) var skybox_texture: texture_2d_array<f32>;
@group(0) @binding(7) var mirror_texture: texture_2d<f32>;

fn clip(relative: vec3f) -> vec4f {
    return frame.clip_from_relative * vec4f(relative, 1.0);
}

// Three smooth, seamless noises around 0.5, from coarse in red to grainy in blue.
fn noise(at: vec2f) -> vec3f {
    return textureSample(noise_texture, repeating, at, 0).rgb;
}

// How much of the sun reaches a point, from the finest cascade that holds it.
fn sunlight(relative: vec3f, normal: vec3f) -> f32 {
    for (var cascade = 0; cascade < CASCADES; cascade++) {
        let lifted = relative + (normal + frame.sun) * frame.shadow_texel_m[cascade] * 1.5;
        let at = (frame.shadow_from_relative[cascade] * vec4f(lifted, 1.0)).xyz;
        let edge = max(abs(at.x), abs(at.y));
        if edge < 0.99 && at.z > 0.0 {
            let uv = at.xy * vec2f(0.5, -0.5) + 0.5;
            let step = 0.75 / f32(textureDimensions(shadow_maps).x);
            var lit = 0.0;
            lit += textureSampleCompareLevel(shadow_maps, comparing, uv + vec2f(step, step * 0.4), cascade, at.z);
            lit += textureSampleCompareLevel(shadow_maps, comparing, uv - vec2f(step, step * 0.4), cascade, at.z);
            lit += textureSampleCompareLevel(shadow_maps, comparing, uv + vec2f(-step * 0.4, step), cascade, at.z);
            lit += textureSampleCompareLevel(shadow_maps, comparing, uv - vec2f(-step * 0.4, step), cascade, at.z);
            let fade = select(0.0, smoothstep(0.8, 0.99, edge), cascade == CASCADES - 1);
            return mix(lit / 4.0, 1.0, fade);
        }
    }
    return 1.0;
}

// Whether the mirror pass must leave a point out.
fn is_sunken(relative: vec3f) -> bool {
    return MIRROR_PASS && relative.y + frame.eye.y < frame.water_level;
}

// `direct` is the share of the sun's light that counts, and `openness` that of the sky's.
fn shade(albedo: vec3f, normal: vec3f, direct: f32, openness: f32) -> vec3f {
    if !LIT {
        return albedo * 1.2;
    }
    return albedo * (frame.sun_light * direct + frame.ambient_light * (0.7 + 0.3 * normal.y) * openness);
}

fn haze(relative: vec3f) -> f32 {
    return 1.0 - exp(-length(relative) * frame.haze_per_m);
}

// About what the screen shows of full haze.
fn haze_colour() -> vec3f {
    return frame.horizon * 0.3 + sqrt(frame.horizon) * 0.58;
}

// From light to the screen's values: a soft shoulder, then a gamma of 2.
fn display(light: vec3f, haze: f32) -> vec3f {
    let hazy = mix(light, frame.horizon, haze);
    return sqrt(hazy * inverseSqrt(1.0 + hazy * hazy));
}
