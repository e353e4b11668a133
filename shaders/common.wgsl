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
    wind: f32,
    overlay: f32,
    impostors_only: f32,
    spacing_m: f32,
}

@group(0) @binding(0) var<uniform> frame: Frame;
@group(0) @binding(1) var clamped: sampler;
@group(0) @binding(2) var repeating: sampler;
@group(0) @binding(3) var comparing: sampler_comparison;
@group(0) @binding(4) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(5) var noise_texture: texture_2d_array<f32>;

const SUN_LIGHT = vec3f(1.75, 1.58, 1.3);
const SKY_LIGHT = vec3f(0.36, 0.44, 0.58);
const GROUND_LIGHT = vec3f(0.2, 0.2, 0.15);
const HORIZON = vec3f(0.62, 0.8, 1.08);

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

fn ambient_light(normal: vec3f) -> vec3f {
    return mix(GROUND_LIGHT, SKY_LIGHT, normal.y * 0.5 + 0.5);
}

// `direct` is the share of the sun's light that counts, and `openness` that of the sky's.
fn shade(albedo: vec3f, normal: vec3f, direct: f32, openness: f32) -> vec3f {
    if !LIT {
        return albedo * 1.2;
    }
    return albedo * (SUN_LIGHT * direct + ambient_light(normal) * openness);
}

fn haze(relative: vec3f) -> f32 {
    return select(0.0, 1.0 - exp(-length(relative) * frame.haze_per_m), LIT);
}

// From light to the screen's values: a soft shoulder, then a gamma of 2.
fn display(light: vec3f, haze: f32) -> vec3f {
    let hazy = mix(light, HORIZON, haze);
    return sqrt(hazy * inverseSqrt(1.0 + hazy * hazy));
}
