// Bind group 2 of the terrain: the ground layers' textures, with triplanar mapping, height blending and detiling.

import package::constants::MAX_GROUND_LAYERS;
import package::frame::{UP, repeat_sampler};
import package::structs::GroundLayerUniform;
import package::terrain_page::Splat;

@group(2) @binding(0) var<uniform> ground_layers: array<GroundLayerUniform, MAX_GROUND_LAYERS>;
@group(2) @binding(1) var ground_albedo: texture_2d_array<f32>;
@group(2) @binding(2) var ground_normals: texture_2d_array<f32>;

// A texture that repeats less often than this is a colour map of the place, and is laid on from above as it is.
const COLOUR_MAP_REPEATS_PER_M = 0.02;
// Keeps a division by a texture's mean colour finite.
const MIN_MEAN_COLOUR = 0.02;

// A point of the ground, and how it changes from pixel to pixel.
struct GroundPoint {
    world: vec3f,
    world_dx: vec3f,
    world_dy: vec3f,
    normal: vec3f,
    // How much of a larger, turned copy of the texture is mixed in to hide its repeats.
    detiling: f32,
}

struct GroundSample {
    // Gamma-encoded.
    albedo: vec3f,
    // In world space, to add to the normal.
    normal_offset: vec3f,
}

fn is_colour_map(layer: u32) -> bool {
    return ground_layers[layer].repeats_per_m.x < COLOUR_MAP_REPEATS_PER_M;
}

// The columns of `axes` are the directions of U and V in the world.
fn sample_plane(layer: u32, point: GroundPoint, axes: mat2x3f) -> GroundSample {
    // About five times as large, and turned by 36 degrees.
    const DETILED_FROM_UV = mat2x2f(0.171, 0.123, -0.123, 0.171);
    let repeats = ground_layers[layer].repeats_per_m;
    // The coordinates and their two derivatives.
    let uv = mat3x2f(point.world * axes * repeats, point.world_dx * axes * repeats, point.world_dy * axes * repeats);
    let detiled = DETILED_FROM_UV * uv;
    let albedo = textureSampleGrad(ground_albedo, repeat_sampler, uv[0], layer, uv[1], uv[2]).rgb;
    let other_albedo = textureSampleGrad(ground_albedo, repeat_sampler, detiled[0], layer, detiled[1], detiled[2]).rgb;
    let bump = textureSampleGrad(ground_normals, repeat_sampler, uv[0], layer, uv[1], uv[2]).xy * 2.0 - 1.0;
    let detiling = select(point.detiling, 0.0, is_colour_map(layer));
    return GroundSample(mix(albedo, other_albedo, detiling), axes * vec2f(bump.x, -bump.y) * (1.0 - detiling));
}

fn sample_triplanar(layer: u32, point: GroundPoint) -> GroundSample {
    // A plane counts only where the normal's part along its axis is over this.
    const THRESHOLDS = vec3f(0.5, 0.42, 0.5);
    const AXES = vec3i(0, 1, 2);
    var planes = array(
        mat2x3f(vec3f(0.0, 0.0, 1.0), vec3f(0.0, -1.0, 0.0)),
        mat2x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0)),
        mat2x3f(vec3f(1.0, 0.0, 0.0), vec3f(0.0, -1.0, 0.0)),
    );
    var weights = max(abs(point.normal) - THRESHOLDS, vec3f(0.0));
    weights = select(weights * weights, UP, is_colour_map(layer));
    weights /= weights.x + weights.y + weights.z;

    var sum = GroundSample(vec3f(0.0), vec3f(0.0));
    // Most ground needs one plane, so the loop takes the heaviest that is left, until none is.
    while max(weights.x, max(weights.y, weights.z)) > 0.0 {
        let sideways = select(AXES.z, AXES.x, weights.x >= weights.z);
        let axis = select(sideways, AXES.y, weights.y >= max(weights.x, weights.z));
        let weight = max(weights.x, max(weights.y, weights.z));
        let plane = sample_plane(layer, point, planes[axis]);
        sum.albedo += plane.albedo * weight;
        sum.normal_offset += plane.normal_offset * weight;
        weights = select(weights, vec3f(0.0), AXES == vec3i(axis));
    }
    return sum;
}

// Where layers meet, the brighter parts of each, which are mostly its higher ones, show first.
// `edge_noise` raises odd layers and lowers even ones, which makes their borders ragged.
fn blend_ground_layers(splat: Splat, point: GroundPoint, edge_noise: f32) -> GroundSample {
    const SPLAT_LAYERS = 3;
    const MIN_WEIGHT = 0.02;
    const HEIGHT_GAIN = 1.5;
    const MIN_HEIGHT_FACTOR = 0.1;
    const SHARPNESS = 2.5;
    const EPSILON = 1e-9;
    var sum = GroundSample(vec3f(0.0), vec3f(0.0));
    var total_weight = EPSILON;
    for (var rank = 0; rank < SPLAT_LAYERS && splat.weights[rank] > MIN_WEIGHT; rank++) {
        let layer = splat.layers[rank];
        let ground = sample_triplanar(layer, point);
        let brightness = ground.albedo.g / max(ground_layers[layer].mean_colour.g, MIN_MEAN_COLOUR);
        let height = brightness - 1.0 + edge_noise * (f32(layer & 1u) * 2.0 - 1.0);
        let height_factor = max(1.0 + HEIGHT_GAIN * height, MIN_HEIGHT_FACTOR);
        let weight = pow((splat.weights[rank] - MIN_WEIGHT) * height_factor, SHARPNESS);
        sum.albedo += ground.albedo * ground_layers[layer].tint * weight;
        sum.normal_offset += ground.normal_offset * weight;
        total_weight += weight;
    }
    return GroundSample(sum.albedo / total_weight, sum.normal_offset / total_weight);
}

// For low quality: the detail of the heaviest layer alone, as a factor on the page's colour.
fn ground_detail(splat: Splat, xz: vec2f) -> vec3f {
    // The detail weakens towards a border, where another layer takes over.
    const STRENGTH_AT_BORDER = 0.3;
    const STRENGTH_PER_LEAD = 3.0;
    let layer = ground_layers[splat.layers.x];
    let repeats = layer.repeats_per_m;
    let uv_dx = dpdx(xz) * repeats;
    let uv_dy = dpdy(xz) * repeats;
    let texel = textureSampleGrad(ground_albedo, repeat_sampler, xz * repeats, splat.layers.x, uv_dx, uv_dy);
    let strength = saturate((splat.weights.x - splat.weights.y) * STRENGTH_PER_LEAD + STRENGTH_AT_BORDER);
    return mix(vec3f(1.0), texel.rgb / max(layer.mean_colour, vec3f(MIN_MEAN_COLOUR)), strength);
}
