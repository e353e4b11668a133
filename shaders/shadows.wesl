// Reads the sun's cascaded shadow maps.

import package::frame::{frame, shadow_maps, shadow_sampler, uv_from_ndc};
import package::variant::CASCADES;

const NORMAL_BIAS_TEXELS = 1.5;
// In a map's normalised device coordinates: where it ends, and where the last one starts to fade.
const CASCADE_EDGE = 0.99;
const FADE_START = 0.8;
const PCF_RADIUS_TEXELS = 0.75;
const PCF_SKEW = 0.4;
const PCF_TAPS = 4.0;

// Percentage-closer filtering, on a rotated grid.
fn filter_shadow(uv: vec2f, cascade: i32, depth: f32) -> f32 {
    let radius = PCF_RADIUS_TEXELS / f32(textureDimensions(shadow_maps).x);
    let along = vec2f(radius, radius * PCF_SKEW);
    let across = vec2f(-radius * PCF_SKEW, radius);
    var lit = 0.0;
    lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + along, cascade, depth);
    lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv - along, cascade, depth);
    lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv + across, cascade, depth);
    lit += textureSampleCompareLevel(shadow_maps, shadow_sampler, uv - across, cascade, depth);
    return lit / PCF_TAPS;
}

// How much of the sun reaches a point, from the finest cascade that holds it.
fn sun_visibility(relative: vec3f, normal: vec3f) -> f32 {
    for (var cascade = 0; cascade < CASCADES; cascade++) {
        let biased = relative + (normal + frame.towards_sun) * frame.shadow_texel_m[cascade] * NORMAL_BIAS_TEXELS;
        let ndc = (frame.shadow_clip_from_relative[cascade] * vec4f(biased, 1.0)).xyz;
        let from_centre = max(abs(ndc.x), abs(ndc.y));
        if from_centre < CASCADE_EDGE && ndc.z > 0.0 {
            let lit = filter_shadow(uv_from_ndc(ndc.xy), cascade, ndc.z);
            let fade = select(0.0, smoothstep(FADE_START, CASCADE_EDGE, from_centre), cascade == CASCADES - 1);
            return mix(lit, 1.0, fade);
        }
    }
    return 1.0;
}
