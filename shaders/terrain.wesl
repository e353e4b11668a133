// The ground. Triangles give the shape; a page gives colour, normals, splat weights and the tint.

import package::frame::{clip_position, frame, is_clipped_by_water, noise};
import package::ground_material::{GroundPoint, GroundSample, blend_ground_layers, ground_detail};
import package::lighting::{
    add_haze_after_tonemap, haze_at, lambert, linear_from_gamma, shade, terrain_sky_visibility, tonemap_with_haze
};
import package::shadows::sun_visibility;
import package::terrain_lines::add_lines;
import package::terrain_page::{
    is_hole, page_colour, page_normal_and_convexity, page_tint, page_uv, page_wetness, splat_at, wet_darkening
};
import package::variant::{DETAILED, HOLES, LINES, REFLECTION_PASS, TEXTURED};

// Values share a location wherever they fit, since a software renderer pays for each.
struct VertexOutput {
    @builtin(position) position: vec4f,
    @location(0) uv_haze_tint: vec4f,
    @location(1) relative: vec3f,
    @location(2) @interpolate(flat) stride: f32,
}

// Skirts shorten towards the terrain's edge, under which they would show.
fn skirt_length_m(xz: vec2f, distance_m: f32) -> f32 {
    const MAX_LENGTH_PER_INSET = 0.6;
    let inset_m = min(xz, frame.terrain_extent_m - xz);
    return min(frame.skirt_slope * distance_m, MAX_LENGTH_PER_INSET * min(inset_m.x, inset_m.y));
}

// The plants' colour grows on the ground as the plants themselves thin out.
fn tint_strength(distance_m: f32) -> f32 {
    const NEAR_STRENGTH = 0.3;
    const NEAR_M = 15.0;
    const FAR_M = 140.0;
    let strength = NEAR_STRENGTH + (1.0 - NEAR_STRENGTH) * smoothstep(NEAR_M, FAR_M, distance_m);
    return max(frame.min_tint_strength, strength);
}

// The stride is the node's, negated at the bottom of its skirt.
@vertex
fn vertex(@location(0) world_and_stride: vec4f) -> VertexOutput {
    let xz = world_and_stride.xz;
    let stride = world_and_stride.w;
    var relative = world_and_stride.xyz - frame.eye;
    let distance_m = length(relative);
    relative.y -= select(0.0, skirt_length_m(xz, distance_m), stride < 0.0);
    let uv_haze_tint = vec4f(page_uv(xz), haze_at(relative), tint_strength(distance_m));
    return VertexOutput(clip_position(relative), uv_haze_tint, relative, abs(stride));
}

// Repeats show most from afar, so the detiling grows with distance, in patches.
fn detiling_at(distance_m: f32, patch_noise: f32) -> f32 {
    const NEAR_DETILING = 0.12;
    const FAR_GAIN = 0.5;
    const NEAR_M = 8.0;
    const FAR_M = 90.0;
    const NOISE_GAIN = 0.7;
    let by_distance = NEAR_DETILING + smoothstep(NEAR_M, FAR_M, distance_m) * FAR_GAIN;
    return saturate(by_distance + (patch_noise - 0.5) * NOISE_GAIN);
}

fn detailed_colour(in: VertexOutput, world: vec3f) -> vec3f {
    const MACRO_NOISE_PERIOD_M = 173.0;
    const FINE_NOISE_PERIOD_M = 11.0;
    // The brightness of ground with no textures, from two of the fine noises.
    const MOTTLE_BASE = 0.62;
    const MOTTLE_GAINS = vec2f(0.3, 0.46);
    const EDGE_NOISE_GAIN = 1.1;
    // The brightness of all ground over large distances.
    const MACRO_BASE = 0.86;
    const MACRO_NOISE_GAIN = 0.28;
    const CONVEXITY_GAIN = 0.08;

    let uv = in.uv_haze_tint.xy;
    let normal_and_convexity = page_normal_and_convexity(uv);
    let terrain_normal = normal_and_convexity.xyz;
    let convexity = normal_and_convexity.w;
    let tint = page_tint(uv) * in.uv_haze_tint.w;
    let macro_noise = noise(world.xz / MACRO_NOISE_PERIOD_M);
    let fine_noise = noise(world.xz / FINE_NOISE_PERIOD_M);

    let mottle = MOTTLE_BASE + MOTTLE_GAINS.x * fine_noise.g + MOTTLE_GAINS.y * fine_noise.b;
    var ground = GroundSample(page_colour(uv) * mottle, vec3f(0.0));
    if TEXTURED {
        let detiling = detiling_at(length(in.relative), macro_noise.g);
        let point = GroundPoint(world, dpdx(in.relative), dpdy(in.relative), terrain_normal, detiling);
        ground = blend_ground_layers(splat_at(uv), point, (fine_noise.g - 0.5) * EDGE_NOISE_GAIN);
    }
    let macro_variation = MACRO_BASE + MACRO_NOISE_GAIN * macro_noise.r + CONVEXITY_GAIN * convexity;
    let wet = wet_darkening(page_wetness(uv), fine_noise.g - 0.5);
    let albedo = ground.albedo * macro_variation * wet * (1.0 - tint.a) + tint.rgb;
    let normal = normalize(terrain_normal + ground.normal_offset * (1.0 - tint.a));
    let sun_share = lambert(normal) * sun_visibility(in.relative, terrain_normal);
    let light = shade(linear_from_gamma(albedo), normal, sun_share, terrain_sky_visibility(convexity));
    return tonemap_with_haze(light, in.uv_haze_tint.z);
}

// At low quality the page already holds lit, tone-mapped colours.
fn prelit_colour(in: VertexOutput, world: vec3f) -> vec3f {
    let uv = in.uv_haze_tint.xy;
    var colour = page_colour(uv);
    if TEXTURED {
        colour *= ground_detail(splat_at(uv), world.xz);
    }
    return add_haze_after_tonemap(colour, in.uv_haze_tint.z);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4f {
    let world = in.relative + frame.eye;
    var colour: vec3f;
    if DETAILED {
        colour = detailed_colour(in, world);
    } else {
        colour = prelit_colour(in, world);
    }
    if LINES {
        colour = add_lines(colour, world, in.stride);
    }
    // The outer test leaves no `discard` in the other variants, which would cost them early depth tests.
    if HOLES || REFLECTION_PASS {
        if is_clipped_by_water(in.relative) || (HOLES && is_hole(in.uv_haze_tint.xy)) {
            discard;
        }
    }
    return vec4f(colour, 1.0);
}
