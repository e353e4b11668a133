// The stonework of a road's bridges.

import package::frame::{clip_position, frame, is_clipped_by_water, repeat_sampler};
import package::lighting::{haze_at, lambert, linear_from_gamma, shade, tonemap_with_haze};
import package::shadows::sun_visibility;

@group(1) @binding(0) var masonry_texture: texture_2d_array<f32>;

struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec3f,
}

@vertex
fn vertex(
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
) -> VertexOutput {
    let relative = position - frame.eye;
    return VertexOutput(clip_position(relative), relative, normal, uv, colour.rgb);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let texel = textureSample(masonry_texture, repeat_sampler, in.uv, 0);
    if is_clipped_by_water(in.relative) {
        discard;
    }
    let sun_share = lambert(in.normal) * sun_visibility(in.relative, in.normal);
    let light = shade(linear_from_gamma(texel.rgb) * in.colour, in.normal, sun_share, 1.0);
    return vec4f(tonemap_with_haze(light, haze_at(in.relative)), 1.0);
}
