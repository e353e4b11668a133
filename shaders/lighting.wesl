// Diffuse light, haze and tone mapping. Textures and the target hold colours with a gamma of 2.

import package::frame::frame;
import package::variant::LIT;

// The share of the sky's light that an upright surface gets, and how much more a level one does.
const AMBIENT_FROM_SIDE = 0.7;
const AMBIENT_FROM_ABOVE = 0.3;
// The share of the sky's light that the deepest hollow of the terrain loses.
const HOLLOW_OCCLUSION = 0.5;
// The light on everything while lighting is off.
const UNLIT_BRIGHTNESS = 1.2;

fn linear_from_gamma(colour: vec3f) -> vec3f {
    return colour * colour;
}

fn lambert(normal: vec3f) -> f32 {
    return max(dot(normal, frame.towards_sun), 0.0);
}

// The share of the sky's light that reaches ground of this convexity, from -1 in a hollow to 1 on a ridge.
fn terrain_sky_visibility(convexity: f32) -> f32 {
    return 1.0 + HOLLOW_OCCLUSION * min(convexity, 0.0);
}

// The light that leaves a surface. `sun_share` includes both the angle to the sun and shadow.
fn shade(albedo: vec3f, normal: vec3f, sun_share: f32, sky_visibility: f32) -> vec3f {
    if !LIT {
        return albedo * UNLIT_BRIGHTNESS;
    }
    let ambient = frame.ambient_light * (AMBIENT_FROM_SIDE + AMBIENT_FROM_ABOVE * normal.y) * sky_visibility;
    return albedo * (frame.sun_light * sun_share + ambient);
}

// How much exponential haze lies between the eye and a point, from 0 to 1.
fn haze_at(relative: vec3f) -> f32 {
    return 1.0 - exp(-length(relative) * frame.haze_per_m);
}

// From light to the target's values: a soft shoulder, then the gamma.
fn tonemap(light: vec3f) -> vec3f {
    return sqrt(light * inverseSqrt(1.0 + light * light));
}

fn tonemap_with_haze(light: vec3f, haze: f32) -> vec3f {
    return tonemap(mix(light, frame.horizon_light, haze));
}

// For low quality: haze over a colour that is already tone-mapped, from a cheap fit to `tonemap`.
fn add_haze_after_tonemap(colour: vec3f, haze: f32) -> vec3f {
    const FIT_LINEAR = 0.3;
    const FIT_ROOT = 0.58;
    return mix(colour, frame.horizon_light * FIT_LINEAR + sqrt(frame.horizon_light) * FIT_ROOT, haze);
}
