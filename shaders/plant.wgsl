// Shared by billboards, meshes and impostors: instances, thinning, wind and cutting out.

struct Material {
    colour: vec3f,
    foliage: f32,
}

struct Layer {
    stretch: vec3f,
    height_m: f32,
    tint_from: vec3f,
    render_distance_m: f32,
    tint_to: vec3f,
    whole_m: f32,
    impostor_centre: vec3f,
    mesh_range_m: f32,
    impostor_reach: vec3f,
    alpha_threshold: f32,
    wind: f32,
    quads_per_plant: u32,
    last_cell: u32,
    soft_edges: u32,
    is_objects: u32,
}

struct Instance {
    position: vec3f,
    scale: f32,
    rotation: vec2u,
    look: u32,
    rank: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var albedo_texture: texture_2d_array<f32>;
@group(1) @binding(2) var normal_texture: texture_2d_array<f32>;
@group(2) @binding(0) var<uniform> layer: Layer;
@group(3) @binding(0) var<storage> instances: array<Instance>;

const MAX_WIDENING = 3.0;
const WIND_DIRECTION = vec3f(0.8, 0.0, 0.6);

struct Plant {
    // Its foot, from the eye.
    relative: vec3f,
    rotation: vec4f,
    // The factor on the art along each axis; zero once distance has dropped the plant.
    size: vec3f,
    tint: vec3f,
    ground_normal: vec3f,
    cell: u32,
    // How far it has turned from a mesh into an impostor, from 0 to 1.
    impostor: f32,
}

fn plant(index: u32) -> Plant {
    let instance = instances[index];
    let relative = instance.position - frame.eye;
    let distance = length(relative);

    // Plants shrink away as the kept share falls to their rank, and the rest widen to cover for them.
    let share = layer.whole_m * layer.whole_m / max(distance * distance, 1e-6);
    let presence = saturate((1.0 - instance.rank / share) * 5.0) * saturate((1.0 - distance / layer.render_distance_m) * 8.0);
    let widening = clamp(inverseSqrt(share), 1.0, MAX_WIDENING);
    var stretch = layer.stretch * vec3f(widening, sqrt(sqrt(widening)), widening);
    let look = unpack4x8unorm(instance.look);
    var slope = look.xy * 2.0 - 1.0;
    if layer.is_objects == 1u {
        stretch = vec3f((vec3i(i32(instance.look)) << vec3u(22u, 12u, 2u)) >> vec3u(22u)) / 511.0;
        slope = vec2f(0.0);
    }
    let size = stretch * instance.scale * presence;
    return Plant(
        relative,
        vec4f(unpack2x16snorm(instance.rotation.x), unpack2x16snorm(instance.rotation.y)),
        size,
        mix(layer.tint_from, layer.tint_to, look.z),
        vec3f(slope.x, sqrt(saturate(1.0 - dot(slope, slope))), slope.y),
        min(instance.look >> 24u, layer.last_cell),
        saturate((distance / (instance.scale * max(layer.mesh_range_m, 1e-6)) - 0.85) / 0.15),
    );
}

fn rotate(rotation: vec4f, vector: vec3f) -> vec3f {
    return vector + 2.0 * cross(rotation.xyz, cross(rotation.xyz, vector) + rotation.w * vector);
}

// How the wind moves the point at `offset` from a plant's foot. Gusts roll over the map as broad waves,
// and tall plants are slower and stiffer.
fn sway(plant: Plant, offset: vec3f) -> vec3f {
    let foot = plant.relative + frame.eye;
    let along = dot(foot, WIND_DIRECTION);
    let gust = 0.5 + 0.5 * sin(along * 0.09 - frame.seconds * 1.1 + 2.0 * sin(foot.x * 0.031 - foot.z * 0.043));
    let beat = sin(frame.seconds * 2.6 * inverseSqrt(layer.height_m + 0.3) + along * 0.7 + plant.rotation.y * 9.0);
    let up = max(offset.y, 0.0) / layer.height_m;
    let reach = layer.wind * frame.wind * 0.45 * layer.height_m / (1.0 + layer.height_m * 0.7);
    return WIND_DIRECTION * reach * up * up * (gust * gust + beat * (0.12 + 0.25 * gust));
}

// How much of a pixel a texel's alpha covers: all or nothing, or with multisampling a crisp ramp.
fn coverage(alpha: f32, threshold: f32) -> f32 {
    if MULTISAMPLED {
        return saturate((alpha - threshold) / max(fwidth(alpha), 1e-3) + 0.5);
    }
    return step(threshold, alpha);
}

// An even scatter of values from 0 to 1 over the pixels, for fading between a mesh and its impostor.
fn dither(pixel: vec2f) -> f32 {
    return fract(dot(floor(pixel + frame.tile_origin), vec2f(0.7548777, 0.5698403)) + 0.001) * 0.998 + 0.001;
}

// Leaves wrap the light around, and glow when it is behind them.
fn shade_mesh(albedo: vec3f, normal: vec3f, relative: vec3f, sun: f32, openness: f32) -> vec3f {
    let facing = dot(normal, frame.sun);
    let behind = saturate(dot(normalize(relative), frame.sun));
    let leaf = saturate(facing * 0.62 + 0.38) + behind * behind * behind * 0.5;
    // Without shadows, the crown's own openness stands in for them.
    let reaching = select(openness, mix(sun, 1.0, 0.12 * material.foliage) * (0.45 + 0.55 * openness), CASCADES > 0);
    return shade(albedo, normal, mix(max(facing, 0.0), leaf, material.foliage) * reaching, openness);
}
