// Bind groups 2 and 3 of billboards, meshes and impostors: a group of instances, thinned with distance.

import package::constants::{MAX_WIDENING, STRETCH_BITS, STRETCH_STEPS};
import package::frame::frame;
import package::structs::{GroupUniform, PackedInstance};

@group(2) @binding(0) var<uniform> instance_group: GroupUniform;
@group(3) @binding(0) var<storage> instances: array<PackedInstance>;

const EPSILON = 1e-6;

struct Instance {
    // Its origin, from the eye.
    relative: vec3f,
    // A quaternion.
    rotation: vec4f,
    // Along each axis of the art; zero once thinning has dropped the instance.
    scale: vec3f,
    tint: vec3f,
    ground_normal: vec3f,
    atlas_cell: u32,
    // How far it has cross-faded from a mesh into an impostor, from 0 to 1.
    impostor_fade: f32,
}

// Three signed fields. Each is shifted to the top of the word and back, which extends its sign.
fn unpack_stretch(bits: u32) -> vec3f {
    const SPARE_BITS = 32u - STRETCH_BITS;
    const TO_TOP = vec3u(SPARE_BITS, SPARE_BITS - STRETCH_BITS, SPARE_BITS - 2u * STRETCH_BITS);
    return vec3f((vec3i(i32(bits)) << TO_TOP) >> vec3u(SPARE_BITS)) / STRETCH_STEPS;
}

// From 1 to 0 as the kept share falls to the instance's rank, or as it nears the draw distance.
fn shrinkage(rank: f32, kept_share: f32, distance_m: f32) -> f32 {
    const THINNING_STEEPNESS = 5.0;
    const DRAW_DISTANCE_STEEPNESS = 8.0;
    let by_rank = saturate((1.0 - rank / kept_share) * THINNING_STEEPNESS);
    return by_rank * saturate((1.0 - distance_m / instance_group.draw_distance_m) * DRAW_DISTANCE_STEEPNESS);
}

fn impostor_fade(distance_m: f32, scale: f32) -> f32 {
    // As a share of the distance at which it is complete.
    const FADE_LENGTH = 0.15;
    let progress = distance_m / (scale * max(instance_group.impostor_distance_m, EPSILON));
    return saturate((progress - (1.0 - FADE_LENGTH)) / FADE_LENGTH);
}

fn load_instance(index: u32) -> Instance {
    const ATLAS_CELL_SHIFT = 24u;
    let packed = instances[index];
    let relative = packed.position - frame.eye;
    let distance_m = length(relative);

    // Stochastic simplification: a falling share of the instances is kept, and they widen to cover for the rest.
    let thinning_m = instance_group.thinning_distance_m;
    let kept_share = thinning_m * thinning_m / max(distance_m * distance_m, EPSILON);
    let widening = clamp(inverseSqrt(kept_share), 1.0, MAX_WIDENING);
    var stretch = instance_group.stretch * vec3f(widening, sqrt(sqrt(widening)), widening);
    let custom_bytes = unpack4x8unorm(packed.custom_data);
    var normal_xz = custom_bytes.xy * 2.0 - 1.0;
    if instance_group.has_stretch_per_instance == 1u {
        stretch = unpack_stretch(packed.custom_data);
        normal_xz = vec2f(0.0);
    }

    var instance: Instance;
    instance.relative = relative;
    instance.rotation = vec4f(unpack2x16snorm(packed.rotation.x), unpack2x16snorm(packed.rotation.y));
    instance.scale = stretch * packed.scale * shrinkage(packed.rank, kept_share, distance_m);
    instance.tint = mix(instance_group.tint_from, instance_group.tint_to, custom_bytes.z);
    instance.ground_normal = vec3f(normal_xz.x, sqrt(saturate(1.0 - dot(normal_xz, normal_xz))), normal_xz.y);
    instance.atlas_cell = min(packed.custom_data >> ATLAS_CELL_SHIFT, instance_group.last_atlas_cell);
    instance.impostor_fade = impostor_fade(distance_m, packed.scale);
    return instance;
}

fn rotate(quaternion: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(quaternion.xyz, cross(quaternion.xyz, vector) + quaternion.w * vector);
}

// Quads have no vertex buffer: each has four vertex indices in a row.
fn quad_of(vertex_index: u32) -> u32 {
    return vertex_index >> 2u;
}

// From (0, 0) to (1, 1).
fn quad_corner(vertex_index: u32) -> vec2f {
    return vec2f(f32(vertex_index & 1u), f32((vertex_index >> 1u) & 1u));
}
