// The ground. Triangles give the shape; a page of textures gives normals and the wash.

struct Page {
    // The map position of texture coordinate 0, and texture coordinates per metre.
    placement: vec4f,
}

@group(1) @binding(0) var<uniform> page: Page;
@group(1) @binding(1) var relief_texture: texture_2d_array<f32>;
@group(1) @binding(2) var wash_texture: texture_2d_array<f32>;

struct Varying {
    @builtin(position) position: vec4f,
    @location(0) relative: vec3f,
    // The page's texture coordinates, the haze, and how much of the wash shows.
    @location(1) page: vec4f,
    @location(2) @interpolate(flat) stride: f32,
}

const TURF = vec3f(0.15, 0.165, 0.07);
const SOIL = vec3f(0.22, 0.18, 0.105);
const ROCK = vec3f(0.2, 0.185, 0.17);

// `w` is the node's stride, negated on the hem of its skirt.
@vertex
fn vertex(@location(0) point: vec4f) -> Varying {
    var relative = point.xyz - frame.eye;
    let distance = length(relative);
    relative.y -= select(0.0, frame.skirt_slope * distance, point.w < 0.0);
    let uv = (point.xz - page.placement.xy) * page.placement.z;
    let wash = max(frame.overlay, 0.55 + 0.45 * smoothstep(10.0, 90.0, distance));
    return Varying(clip(relative), relative, vec4f(uv, haze(relative), wash), abs(point.w));
}

// Turf on the flat and rock on the steep.
fn bare_ground(world: vec3f, normal: vec3f, bulge: f32) -> vec3f {
    var patches = 0.5 + bulge * 0.6;
    var grain = 1.0;
    var strata = 1.0;
    if DETAILED {
        let broad = noise(world.xz / (230.0 * frame.spacing_m));
        patches += broad.g - 0.5;
        grain = 0.35 + 0.6 * noise(world.xz / 19.0).g + 0.7 * noise(world.xz / 2.3).b;
        strata = 0.5 + noise(vec2f(world.x + world.z, world.y * 5.0) / 90.0).g;
    }
    let rocky = smoothstep(0.84, 0.7, normal.y - (patches - 0.5) * 0.12);
    return mix(mix(TURF, SOIL, saturate(patches)), ROCK * strata, rocky) * grain;
}

// 1 on the edges of the triangles as drawn, fading over a pixel.
fn wire(quad: vec2f) -> f32 {
    let lines = vec3f(quad, quad.x + quad.y);
    let pixels = abs(fract(lines + 0.5) - 0.5) / fwidth(lines);
    return 1.0 - saturate(min(pixels.x, min(pixels.y, pixels.z)));
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let world = in.relative + frame.eye;
    let relief = textureSampleLevel(relief_texture, clamped, in.page.xy, 0, 0.0) * 2.0 - 1.0;
    let wash = textureSampleLevel(wash_texture, clamped, in.page.xy, 0, 0.0) * in.page.w;
    let normal = relief.xyz;

    // The wash is gamma-encoded, and multiplied by its own strength.
    let washed = sqrt(bare_ground(world, normal, relief.w)) * (1.0 - wash.a) + wash.rgb * mix(0.85, 1.0, frame.overlay);
    let direct = max(dot(normal, frame.sun), 0.0) * sunlight(in.relative, normal);
    var colour = display(shade(washed * washed, normal, direct, 1.0 + 0.5 * min(relief.w, 0.0)), in.page.z);
    if WIREFRAME {
        colour = mix(colour * 0.55, vec3f(0.9, 0.95, 0.9), 0.75 * wire(world.xz / (frame.spacing_m * in.stride)));
    }
    return vec4f(colour, 1.0);
}
