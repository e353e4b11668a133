// Hemi-octahedral impostors, for far meshes: one quad that blends the nearest baked views.
// `src/bake/impostor.rs` makes them.

import package::constants::IMPOSTOR_VIEWS_PER_SIDE;
import package::frame::{UP, clamp_sampler, clip_position, frame, is_clipped_by_water};
import package::instancing::{EPSILON, Instance, instance_group, load_instance, quad_corner, quad_of, rotate};
import package::lighting::{haze_at, linear_from_gamma, tonemap_with_haze};
import package::material::{
    MIN_COVERAGE, albedo_texture, alpha_coverage, dither, material, normal_texture, shade_material
};
import package::shadows::sun_visibility;
import package::variant::{DETAILED, SHADOW_PASS};
import package::wind::sway;

const VIEWS_PER_SIDE = f32(IMPOSTOR_VIEWS_PER_SIDE);

struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) relative: vec3f,
    // Each holds texture coordinates, the view's texture layer and its weight.
    @location(1) first_view: vec4f,
    @location(2) second_view: vec4f,
    @location(3) third_view: vec4f,
    @location(4) @interpolate(flat) rotation: vec4f,
    @location(5) @interpolate(flat) tint_and_fade: vec4f,
    @location(6) @interpolate(flat) haze_and_radius: vec2f,
    @location(7) @interpolate(flat) normal_bias: vec3f,
}

fn direction_from_grid(grid: vec2f) -> vec3f {
    let square = grid / (VIEWS_PER_SIDE - 1.0) * 2.0 - 1.0;
    let diamond = vec2f(square.x + square.y, square.x - square.y) / 2.0;
    return normalize(vec3f(diamond.x, 1.0 - abs(diamond.x) - abs(diamond.y), diamond.y));
}

// A direction from below counts as level.
fn grid_from_direction(direction: vec3f) -> vec2f {
    const MIN_HEIGHT = 1e-3;
    let diamond = direction.xz / (abs(direction.x) + max(direction.y, MIN_HEIGHT) + abs(direction.z));
    return (vec2f(diamond.x + diamond.y, diamond.x - diamond.y) * 0.5 + 0.5) * (VIEWS_PER_SIDE - 1.0);
}

// The right and down axes of a view in the mesh's space, each as long as half of what it shows.
fn view_axes(towards_eye: vec3f) -> mat2x3f {
    let cylinder_radius = instance_group.impostor_extents.x;
    let cylinder_half_height = instance_group.impostor_extents.y;
    let sphere_radius = instance_group.impostor_extents.z;
    let right = normalize(vec3f(towards_eye.z + EPSILON, 0.0, -towards_eye.x));
    let half_height = cylinder_half_height * length(towards_eye.xz) + cylinder_radius * abs(towards_eye.y);
    return mat2x3f(right * cylinder_radius, cross(right, towards_eye) * min(half_height, sphere_radius));
}

// Where a point of the quad falls in the baked view at `grid`.
fn project_into_view(grid: vec2f, weight: f32, point: vec3f) -> vec4f {
    let axes = view_axes(direction_from_grid(grid));
    let ndc = vec2f(dot(point, axes[0]) / dot(axes[0], axes[0]), dot(point, axes[1]) / dot(axes[1], axes[1]));
    return vec4f(ndc * 0.5 + 0.5, grid.y * VIEWS_PER_SIDE + grid.x + 0.5, weight);
}

// In the mesh's own space, so that the quad is turned and stretched as the mesh would be.
fn local_direction_to_eye(instance: Instance) -> vec3f {
    const CONJUGATE = vec4f(-1.0, -1.0, -1.0, 1.0);
    const MIN_SCALE = 1e-9;
    let centre = instance.relative + rotate(instance.rotation, instance_group.impostor_centre * instance.scale);
    let unturned = rotate(instance.rotation * CONJUGATE, select(-centre, frame.towards_sun, SHADOW_PASS));
    return normalize(unturned / (instance.scale + MIN_SCALE));
}

// From far away a forest is lit like the slope that it stands on.
fn slope_normal_bias(ground_normal: vec3f, distance_m: f32) -> vec3f {
    const FLATTENING = 0.7;
    const START_HEIGHTS = 20.0;
    const END_HEIGHTS = 120.0;
    const STRENGTH = 1.6;
    let farness = smoothstep(START_HEIGHTS, END_HEIGHTS, distance_m / instance_group.height_m);
    return (ground_normal - UP * FLATTENING) * farness * STRENGTH;
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> VertexOutput {
    let instance = load_instance(quad_of(index));
    let fade = max(instance.impostor_fade, frame.min_impostor_fade);
    let towards_eye = local_direction_to_eye(instance);
    // The quad collapses where the mesh is drawn whole.
    let point = view_axes(towards_eye) * (quad_corner(index) * 2.0 - 1.0) * sign(fade);
    var offset = rotate(instance.rotation, (instance_group.impostor_centre + point) * instance.scale);
    if frame.wind_strength > 0.0 {
        offset += sway(instance, offset);
    }

    // The nearest view, and the two that make a triangle around the true direction with it.
    let grid = grid_from_direction(towards_eye);
    let nearest = round(grid);
    let away = abs(grid - nearest);
    let diagonal = sign(grid - nearest);
    let sideways = select(vec2f(0.0, diagonal.y), vec2f(diagonal.x, 0.0), away.x > away.y);

    var out: VertexOutput;
    out.relative = instance.relative + offset;
    out.position = clip_position(out.relative);
    out.first_view = project_into_view(nearest, select(1.0, 1.0 - max(away.x, away.y), DETAILED), point);
    out.second_view = project_into_view(nearest + sideways, abs(away.x - away.y), point);
    out.third_view = project_into_view(nearest + diagonal, min(away.x, away.y), point);
    out.rotation = instance.rotation;
    out.tint_and_fade = vec4f(instance.tint, fade);
    out.haze_and_radius = vec2f(haze_at(out.relative), instance_group.impostor_extents.x * abs(instance.scale.x));
    out.normal_bias = slope_normal_bias(instance.ground_normal, length(out.relative));
    return out;
}

fn blend_views(views: texture_2d_array<f32>, in: VertexOutput) -> vec4f {
    var texel = textureSample(views, clamp_sampler, in.first_view.xy, i32(in.first_view.z)) * in.first_view.w;
    if DETAILED {
        texel += textureSample(views, clamp_sampler, in.second_view.xy, i32(in.second_view.z)) * in.second_view.w;
        texel += textureSample(views, clamp_sampler, in.third_view.xy, i32(in.third_view.z)) * in.third_view.w;
    }
    return texel;
}

fn is_left_to_mesh(in: VertexOutput) -> bool {
    return dither(in.position.xy) >= in.tint_and_fade.w;
}

// A flat picture has no branches to shade each other, so its hollows are deepened in their place.
fn self_shadow(normal: vec3f, sky_visibility: f32) -> f32 {
    const DARK_VISIBILITY = 0.2;
    const LIT_VISIBILITY = 0.95;
    const SIDE_LIGHT = 0.7;
    const FACING_GAIN = 0.6;
    const STRENGTH = 0.8;
    let facing = saturate(SIDE_LIGHT + dot(normal, frame.towards_sun) * FACING_GAIN);
    let lit = smoothstep(DARK_VISIBILITY, LIT_VISIBILITY, sky_visibility) * facing;
    return mix(1.0, lit, material.is_foliage * STRENGTH);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    // Views that disagree about a leaf halve its alpha, so blending needs a lower threshold.
    const BLENDED_THRESHOLD = 0.8;
    // The quad passes through the mesh's middle. Its surface is this many radii further out, and towards the sun.
    const SURFACE_OFFSET = 0.5;
    const SUNWARD_OFFSET = 0.15;
    let texel = blend_views(albedo_texture, in);
    let normal_texel = blend_views(normal_texture, in);
    let coverage = alpha_coverage(texel.a, instance_group.alpha_threshold * select(1.0, BLENDED_THRESHOLD, DETAILED));
    if coverage < MIN_COVERAGE || is_clipped_by_water(in.relative) || is_left_to_mesh(in) {
        discard;
    }
    let sky_visibility = normal_texel.a;
    let baked_normal = normalize(rotate(in.rotation, (normal_texel.xyz * 2.0 - 1.0) / instance_group.stretch));
    let normal = normalize(baked_normal + in.normal_bias);
    let surface = in.relative + (normal * SURFACE_OFFSET + frame.towards_sun * SUNWARD_OFFSET) * in.haze_and_radius.y;
    let sun = sun_visibility(surface, normal) * self_shadow(baked_normal, sky_visibility);
    let albedo = linear_from_gamma(texel.rgb) * in.tint_and_fade.rgb;
    let light = shade_material(albedo, normal, in.relative, sun, sky_visibility);
    return vec4f(tonemap_with_haze(light, in.haze_and_radius.x), coverage);
}

@fragment
fn shadow_fragment(in: VertexOutput) {
    if blend_views(albedo_texture, in).a < instance_group.alpha_threshold || is_left_to_mesh(in) {
        discard;
    }
}
