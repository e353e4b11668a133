// The ground layers' textures: projected so that cliffs do not stretch, and mixed so that repeats do not show.

struct GroundLayer {
    repeats: vec4f,
    tint: vec4f,
    mean: vec4f,
}

@group(2) @binding(0) var<uniform> ground_layers: array<GroundLayer, 32>;
@group(2) @binding(1) var ground_albedo: texture_2d_array<f32>;
@group(2) @binding(2) var ground_normals: texture_2d_array<f32>;

// A texture that repeats less often than this, per metre, is a map of the place and is laid on as it is.
const MAP_LIKE = 0.02;

// A point of the ground, and how it changes from pixel to pixel.
struct Spot {
    world: vec3f,
    per_x: vec3f,
    per_y: vec3f,
    normal: vec3f,
    // How much of a larger, turned copy of the texture is mixed in.
    variety: f32,
}

struct Ground {
    // Gamma-encoded.
    albedo: vec3f,
    // To add to the normal.
    bump: vec3f,
}

// `axes` takes a world position to the plane's texture coordinates.
fn project(layer: u32, spot: Spot, axes: mat2x3f) -> Ground {
    let repeats = ground_layers[layer].repeats.xy;
    let uv = mat3x2f(spot.world * axes * repeats, spot.per_x * axes * repeats, spot.per_y * axes * repeats);
    let far = mat2x2f(0.171, 0.123, -0.123, 0.171) * uv;
    let near_albedo = textureSampleGrad(ground_albedo, repeating, uv[0], layer, uv[1], uv[2]).rgb;
    let far_albedo = textureSampleGrad(ground_albedo, repeating, far[0], layer, far[1], far[2]).rgb;
    let lean = textureSampleGrad(ground_normals, repeating, uv[0], layer, uv[1], uv[2]).xy * 2.0 - 1.0;
    let variety = select(spot.variety, 0.0, repeats.x < MAP_LIKE);
    return Ground(mix(near_albedo, far_albedo, variety), axes * vec2f(lean.x, -lean.y) * (1.0 - variety));
}

fn ground_layer(layer: u32, spot: Spot) -> Ground {
    var shares = max(abs(spot.normal) - vec3f(0.5, 0.42, 0.5), vec3f(0.0));
    shares = select(shares * shares, vec3f(0.0, 1.0, 0.0), ground_layers[layer].repeats.x < MAP_LIKE);
    shares /= shares.x + shares.y + shares.z;
    var planes = array(mat2x3f(0.0, 0.0, 1.0, 0.0, -1.0, 0.0), mat2x3f(1.0, 0.0, 0.0, 0.0, 0.0, 1.0), mat2x3f(1.0, 0.0, 0.0, 0.0, -1.0, 0.0));
    var sum = Ground(vec3f(0.0), vec3f(0.0));
    // Most ground needs one plane, so the loop takes the heaviest that is left, until none is.
    while max(shares.x, max(shares.y, shares.z)) > 0.0 {
        let plane = select(select(2, 0, shares.x >= shares.z), 1, shares.y >= max(shares.x, shares.z));
        let seen = project(layer, spot, planes[plane]);
        sum = Ground(sum.albedo + seen.albedo * shares[plane], sum.bump + seen.bump * shares[plane]);
        shares[plane] = 0.0;
    }
    return sum;
}

// Where layers meet, the brighter parts of each, which are mostly its higher ones, show first.
fn textured_ground(uv: vec2f, spot: Spot, raggedness: f32) -> Ground {
    let found = heaviest(uv);
    var sum = Ground(vec3f(0.0), vec3f(0.0));
    var total = 1e-9;
    for (var rank = 0; rank < 3 && found.weights[rank] > 0.02; rank++) {
        let index = found.layers[rank];
        let seen = ground_layer(index, spot);
        let height = seen.albedo.g / max(ground_layers[index].mean.g, 0.02) - 1.0 + raggedness * (f32(index & 1u) * 2.0 - 1.0);
        let weight = pow((found.weights[rank] - 0.02) * max(1.0 + 1.5 * height, 0.1), 2.5);
        sum = Ground(sum.albedo + seen.albedo * ground_layers[index].tint.rgb * weight, sum.bump + seen.bump * weight);
        total += weight;
    }
    return Ground(sum.albedo / total, sum.bump / total);
}

// For low quality: the detail of the heaviest layer alone, as a factor on the page's colour.
fn ground_detail(uv: vec2f, map: vec2f) -> vec3f {
    let found = heaviest(uv);
    let layer = ground_layers[found.layers.x];
    let at = map * layer.repeats.xy;
    let texel = textureSampleGrad(ground_albedo, repeating, at, found.layers.x, dpdx(map) * layer.repeats.xy, dpdy(map) * layer.repeats.xy);
    return mix(vec3f(1.0), texel.rgb / max(layer.mean.rgb, vec3f(0.02)), saturate((found.weights.x - found.weights.y) * 3.0 + 0.3));
}
