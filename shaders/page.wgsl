// A terrain page; `src/render/terrain/page.rs` makes them.

struct Page {
    // The map position of texture coordinate 0, texture coordinates per metre, and how many weight textures.
    placement: vec4f,
    palette: array<vec4u, 4>,
}

@group(1) @binding(0) var<uniform> page: Page;
@group(1) @binding(1) var page_texture: texture_2d_array<f32>;
@group(1) @binding(2) var weight_texture: texture_2d_array<f32>;

// The layers of `page_texture`. At low quality there is only the first, and it is already washed and lit.
const COLOUR = 0;
const RELIEF = 1;
const WASH = 2;

fn page_texel(uv: vec2f, layer: i32) -> vec4f {
    return textureSampleLevel(page_texture, clamped, uv, layer, 0.0);
}

// A texel stands for the quad that it is the first corner of.
fn is_hole(uv: vec2f) -> bool {
    return textureLoad(page_texture, vec2i(uv * vec2f(textureDimensions(page_texture)) - 0.5), COLOUR, 0).a < 0.5;
}

// The three ground layers that weigh most at a point, heaviest first. Only they are ever sampled.
struct Heaviest {
    layers: vec3u,
    weights: vec3f,
}

fn heaviest(uv: vec2f) -> Heaviest {
    var found = Heaviest(vec3u(0u), vec3f(0.0));
    for (var group = 0; group < i32(page.placement.w); group++) {
        let weights = textureSampleLevel(weight_texture, clamped, uv, group, 0.0);
        for (var slot = 0; slot < 4; slot++) {
            let weight = weights[slot];
            let layer = page.palette[group][slot];
            // Each place keeps its own, takes the newcomer, or takes the one that it pushes down.
            let beats = vec3f(weight) > found.weights;
            let pushed = vec3<bool>(false, beats.x, beats.y);
            found.layers = select(found.layers, select(vec3u(layer), found.layers.xxy, pushed), beats);
            found.weights = select(found.weights, select(vec3f(weight), found.weights.xxy, pushed), beats);
        }
    }
    return found;
}
