// The sky in any direction: a skybox, or a gradient with the sun and clouds.

import package::frame::{clamp_sampler, frame, noise, skybox_texture};
import package::lighting::tonemap;
import package::variant::{DETAILED, SKYBOX};

// The layers of `skybox_texture`; see `Skybox` in `src/world`.
const NORTH = 0.0;
const EAST = 1.0;
const SOUTH = 2.0;
const WEST = 3.0;
const TOP = 4.0;
const BOTTOM = 5.0;

// Where a direction meets the cube.
struct CubeHit {
    // On the face, from its centre, where the face is `distance` from the cube's.
    offset: vec2f,
    distance: f32,
    face: f32,
}

fn skybox_colour(direction: vec3f) -> vec3f {
    let size = abs(direction);
    let sense = sign(direction);
    var hit = CubeHit(vec2f(direction.x * -sense.z, -direction.y), size.z, select(NORTH, SOUTH, direction.z > 0.0));
    if size.y > max(size.x, size.z) {
        hit = CubeHit(vec2f(direction.x, direction.z * -sense.y), size.y, select(BOTTOM, TOP, direction.y > 0.0));
    } else if size.x > size.z {
        hit = CubeHit(vec2f(direction.z * sense.x, -direction.y), size.x, select(WEST, EAST, direction.x > 0.0));
    }
    let uv = hit.offset / hit.distance * 0.5 + 0.5;
    return textureSampleLevel(skybox_texture, clamp_sampler, uv, i32(hit.face), 0.0).rgb;
}

// The clear sky's light. Below the horizon it is a plain backdrop.
fn sky_gradient(direction: vec3f) -> vec3f {
    const BACKDROP_ALBEDO = vec3f(0.17, 0.165, 0.155);
    // The sine of the angle over which the horizon's colour fades.
    const HORIZON_WIDTH = 0.18;
    let pole = select(frame.horizon_light * BACKDROP_ALBEDO, frame.zenith_light, direction.y > 0.0);
    let height = abs(direction.y);
    return mix(frame.horizon_light, pole, (1.0 + HORIZON_WIDTH) * height / (height + HORIZON_WIDTH));
}

// The sun's disc and the two halos around it, as a factor on its light.
fn sun_glow(direction: vec3f) -> f32 {
    const WIDE_EXPONENT = 12.0;
    const WIDE_GAIN = 0.25;
    const TIGHT_EXPONENT = 300.0;
    const TIGHT_GAIN = 0.6;
    const DISC_OUTER_COSINE = 0.9997;
    const DISC_INNER_COSINE = 0.9999;
    const DISC_GAIN = 20.0;
    let cosine = max(dot(direction, frame.towards_sun), 0.0);
    let halos = pow(cosine, WIDE_EXPONENT) * WIDE_GAIN + pow(cosine, TIGHT_EXPONENT) * TIGHT_GAIN;
    return halos + smoothstep(DISC_OUTER_COSINE, DISC_INNER_COSINE, cosine) * DISC_GAIN;
}

// Two octaves of noise on a shallow dome.
fn cloud_density(direction: vec3f) -> f32 {
    const DOME_CURVATURE = 0.12;
    const REPEATS = 0.11;
    const DRIFT_PER_S = 0.001;
    const BASE_WEIGHT = 0.85;
    const DETAIL_WEIGHT = 0.15;
    const DETAIL_FREQUENCY = 4.3;
    const COVER_GAIN = 0.7;
    let uv = direction.xz / (abs(direction.y) + DOME_CURVATURE) * REPEATS + frame.time_s * DRIFT_PER_S;
    let octaves = noise(uv).r * BASE_WEIGHT + noise(uv * DETAIL_FREQUENCY).r * DETAIL_WEIGHT;
    return octaves + (frame.cloud_cover - 0.5) * COVER_GAIN;
}

fn add_clouds(light: vec3f, direction: vec3f) -> vec3f {
    // The densities over which a cloud turns opaque, and over which its underside darkens.
    const OPACITY_RAMP = vec2f(0.48, 0.66);
    const SHADE_RAMP = vec2f(0.56, 0.85);
    const SHADE_DEPTH = 0.55;
    const HORIZON_FADE = 0.2;
    const SUN_SHARE = 0.6;
    const SKY_SHARE = 0.7;
    let density = cloud_density(direction);
    let opacity = smoothstep(OPACITY_RAMP.x, OPACITY_RAMP.y, density) * smoothstep(0.0, HORIZON_FADE, direction.y);
    let self_shadow = 1.0 - smoothstep(SHADE_RAMP.x, SHADE_RAMP.y, density) * SHADE_DEPTH;
    return mix(light, (frame.sun_light * SUN_SHARE + frame.horizon_light * SKY_SHARE) * self_shadow, opacity);
}

// Tone-mapped.
fn sky_colour(direction: vec3f) -> vec3f {
    if SKYBOX {
        return skybox_colour(direction);
    }
    var light = sky_gradient(direction);
    if DETAILED {
        light = add_clouds(light + frame.sun_light * sun_glow(direction), direction);
    }
    return tonemap(light);
}
