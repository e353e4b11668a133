// Instanced meshes, for what is near.

import package::frame::{clip_position, frame, repeat_sampler};
import package::instancing::{EPSILON, instance_group, load_instance, rotate};
import package::lighting::{haze_at, linear_from_gamma, tonemap_with_haze};
import package::material::{MIN_COVERAGE, albedo_texture, alpha_coverage, dither, material, shade_material};
import package::shadows::sun_visibility;
import package::wind::{flutter_m, sway};

struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv_haze_fade: vec4f,
    @location(3) colour_and_sky_visibility: vec4f,
}

@vertex
fn vertex(
    @builtin(instance_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour_and_sky_visibility: vec4f,
) -> VertexOutput {
    let instance = load_instance(index);
    var offset = rotate(instance.rotation, position * instance.scale);
    if frame.wind_strength > 0.0 {
        let bend = sway(instance, offset);
        let flutter = flutter_m(offset + instance.relative + frame.eye, length(bend));
        offset += bend + normal * flutter * material.is_foliage;
    }
    let colour = colour_and_sky_visibility.rgb * material.base_colour * instance.tint;

    var out: VertexOutput;
    out.relative = instance.relative + offset;
    out.position = clip_position(out.relative);
    out.normal = rotate(instance.rotation, normal * sign(instance.scale) / (abs(instance.scale) + EPSILON));
    out.uv_haze_fade = vec4f(uv, haze_at(out.relative), instance.impostor_fade);
    out.colour_and_sky_visibility = vec4f(colour, colour_and_sky_visibility.a);
    return out;
}

fn is_left_to_impostor(in: VertexOutput) -> bool {
    return dither(in.position.xy) < in.uv_haze_fade.w;
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let texel = textureSample(albedo_texture, repeat_sampler, in.uv_haze_fade.xy, 0);
    let face_normal = cross(dpdx(in.relative), dpdy(in.relative));
    let coverage = alpha_coverage(texel.a, instance_group.alpha_threshold);
    if coverage < MIN_COVERAGE || is_left_to_impostor(in) {
        discard;
    }
    // A leaf's normal belongs to the crown, and is the same from both sides.
    let is_back_face = dot(in.normal, face_normal) * dot(in.relative, face_normal) > 0.0;
    let normal = normalize(in.normal) * select(1.0, -1.0, is_back_face && material.is_foliage == 0.0);
    let albedo = linear_from_gamma(texel.rgb) * in.colour_and_sky_visibility.rgb;
    let sun = sun_visibility(in.relative, normal);
    let light = shade_material(albedo, normal, in.relative, sun, in.colour_and_sky_visibility.a);
    return vec4f(tonemap_with_haze(light, in.uv_haze_fade.z), coverage);
}

@fragment
fn shadow_fragment(in: VertexOutput) {
    let alpha = textureSample(albedo_texture, repeat_sampler, in.uv_haze_fade.xy, 0).a;
    if alpha < instance_group.alpha_threshold || is_left_to_impostor(in) {
        discard;
    }
}
