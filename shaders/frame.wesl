// Bind group 0, which every shader has: the camera, the light and the weather.
// A "relative" position is in world axes and measured from the eye, which keeps it precise far from the origin.
// The modules `constants` and `structs` are made from `src/render/shader_types.rs`, which describes them.

import package::structs::FrameUniform;
import package::variant::REFLECTION_PASS;

@group(0) @binding(0) var<uniform> frame: FrameUniform;
@group(0) @binding(1) var clamp_sampler: sampler;
@group(0) @binding(2) var repeat_sampler: sampler;
@group(0) @binding(3) var shadow_sampler: sampler_comparison;
@group(0) @binding(4) var shadow_maps: texture_depth_2d_array;
@group(0) @binding(5) var noise_texture: texture_2d_array<f32>;
@group(0) @binding(6) var skybox_texture: texture_2d_array<f32>;
@group(0) @binding(7) var reflection_texture: texture_2d<f32>;

const UP = vec3f(0.0, 1.0, 0.0);

fn clip_position(relative: vec3f) -> vec4f {
    return frame.clip_from_relative * vec4f(relative, 1.0);
}

fn uv_from_ndc(ndc: vec2f) -> vec2f {
    return ndc * vec2f(0.5, -0.5) + 0.5;
}

// Three smooth, tiling noises around 0.5, from coarse in red to grainy in blue.
fn noise(uv: vec2f) -> vec3f {
    return textureSample(noise_texture, repeat_sampler, uv, 0).rgb;
}

// The reflection pass clips whatever is under the water.
fn is_clipped_by_water(relative: vec3f) -> bool {
    return REFLECTION_PASS && relative.y + frame.eye.y < frame.mirror_level_m;
}
