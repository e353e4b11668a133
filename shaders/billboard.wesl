// Textured quads: one that faces the camera, or two fixed ones that cross.

import package::constants::MIN_CASTER_HEIGHT_M;
import package::frame::{UP, clamp_sampler, clip_position, frame, is_clipped_by_water};
import package::instancing::{Instance, instance_group, load_instance, quad_corner, quad_of, rotate};
import package::lighting::{
    add_haze_after_tonemap, haze_at, lambert, linear_from_gamma, shade, tonemap, tonemap_with_haze
};
import package::material::{MIN_COVERAGE, albedo_texture, alpha_coverage};
import package::shadows::sun_visibility;
import package::variant::{CASCADES, DETAILED, LIT, SHADOW_PASS, SOFT_EDGES};
import package::wind::sway;

const X_AXIS = vec3f(1.0, 0.0, 0.0);
const Z_AXIS = vec3f(0.0, 0.0, 1.0);

struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) uv_atlas_cell_haze: vec4f,
    // The light that does not depend on shadow, and the light that does; both times the tint.
    @location(1) unshadowed_light: vec3f,
    @location(2) sun_light: vec3f,
    // Where the shadow is looked up, from the eye.
    @location(3) shadow_point: vec3f,
}

struct QuadAxes {
    across: vec3f,
    up: vec3f,
}

// Turns a quad about its up axis to the camera, or in a shadow pass to the sun.
fn face_viewer(axes: QuadAxes, instance: Instance) -> QuadAxes {
    // Seen from above, an upright quad would be a line, so past this sine of the viewer's height it leans back.
    const LEAN_START = 0.3;
    const LEAN_GAIN = 1.3;
    let towards_viewer = select(normalize(-instance.relative), frame.towards_sun, SHADOW_PASS);
    let right = select(frame.camera_right, vec3f(frame.towards_sun.z, 0.0, -frame.towards_sun.x), SHADOW_PASS);
    let across = normalize(right - axes.up * dot(right, axes.up));
    let up = normalize(axes.up + cross(axes.up, across) * max(towards_viewer.y - LEAN_START, 0.0) * LEAN_GAIN);
    // Yaw cannot turn a facing quad, so it mirrors half of them.
    return QuadAxes(across * select(1.0, -1.0, axes.across.z > 0.0), up);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> VertexOutput {
    // A billboard is lit like the ground beneath, turned a little upwards, and is darker at the root.
    const UPWARD_BIAS = 0.25;
    const ROOT_BRIGHTNESS = 0.42;
    const TIP_GAIN = 0.55;
    // At low quality the tone curve is taken once for each vertex, for a texel of this albedo.
    const TYPICAL_ALBEDO = 0.4;
    // The shadow is looked up this many widths towards the sun, clear of the billboard's own.
    const SHADOW_CLEARANCE = 0.6;

    let quad = quad_of(index);
    let is_crossed = instance_group.quads_per_instance == 2u;
    let is_second_quad = is_crossed && (quad & 1u) == 1u;
    let instance = load_instance(select(quad, quad >> 1u, is_crossed));
    let corner = quad_corner(index);

    let across = rotate(instance.rotation, select(X_AXIS, Z_AXIS, is_second_quad));
    var axes = QuadAxes(across, rotate(instance.rotation, UP));
    if !is_crossed {
        axes = face_viewer(axes, instance);
    }
    var offset = axes.across * (corner.x - 0.5) * instance.scale.x + axes.up * corner.y * instance.scale.y;
    if frame.wind_strength > 0.0 {
        offset += sway(instance, offset);
    }
    let relative = instance.relative + offset;

    let normal = normalize(instance.ground_normal + UP * UPWARD_BIAS);
    let albedo = instance.tint * (ROOT_BRIGHTNESS + TIP_GAIN * corner.y);
    let sun_light = select(vec3f(0.0), albedo * frame.sun_light * lambert(normal), LIT);
    var unshadowed_light = shade(albedo, normal, 0.0, 1.0) + select(sun_light, vec3f(0.0), CASCADES > 0);
    if !DETAILED {
        unshadowed_light = tonemap(unshadowed_light * TYPICAL_ALBEDO) * inverseSqrt(TYPICAL_ALBEDO);
    }
    let clearance = select(0.0, SHADOW_CLEARANCE, instance_group.height_m >= MIN_CASTER_HEIGHT_M);

    var out: VertexOutput;
    out.position = clip_position(relative);
    out.uv_atlas_cell_haze = vec4f(corner.x, 1.0 - corner.y, f32(instance.atlas_cell) + 0.5, haze_at(relative));
    out.unshadowed_light = unshadowed_light;
    out.sun_light = sun_light;
    out.shadow_point = relative + frame.towards_sun * instance.scale.x * clearance;
    return out;
}

fn sample_atlas(in: VertexOutput) -> vec4f {
    return textureSample(albedo_texture, clamp_sampler, in.uv_atlas_cell_haze.xy, i32(in.uv_atlas_cell_haze.z));
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    // With soft edges, the core of at least this alpha is drawn first, and the fringe is blended over it.
    const CORE_ALPHA = 0.8;
    let texel = sample_atlas(in);
    let haze = in.uv_atlas_cell_haze.w;
    let core_threshold = max(instance_group.alpha_threshold, CORE_ALPHA);
    let threshold = select(instance_group.alpha_threshold, core_threshold, instance_group.has_soft_edges == 1u);
    let coverage = select(alpha_coverage(texel.a, threshold), saturate(texel.a / threshold), SOFT_EDGES);
    if coverage < MIN_COVERAGE || is_clipped_by_water(in.shadow_point) {
        discard;
    }
    if !DETAILED {
        return vec4f(add_haze_after_tonemap(texel.rgb * in.unshadowed_light, haze), coverage);
    }
    var light = in.unshadowed_light;
    if CASCADES > 0 {
        light += in.sun_light * sun_visibility(in.shadow_point, UP);
    }
    return vec4f(tonemap_with_haze(linear_from_gamma(texel.rgb) * light, haze), coverage);
}

@fragment
fn shadow_fragment(in: VertexOutput) {
    if sample_atlas(in).a < instance_group.alpha_threshold {
        discard;
    }
}
