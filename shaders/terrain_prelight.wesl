// For low quality: lights and tints a terrain page once, so that drawing the ground takes one texture read.

import package::lighting::{lambert, linear_from_gamma, shade, terrain_sky_visibility, tonemap};
import package::terrain_page::{COLOUR_LAYER, NORMAL_LAYER, TINT_LAYER, WETNESS_LAYER, page_texture, wet_darkening};

// One triangle that covers the target.
@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    const FAR_CORNER = 3.0;
    return vec4f(select(vec2f(-1.0), vec2f(FAR_CORNER), vec2u(index) == vec2u(1u, 2u)), 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) position: vec4f) -> @location(0) vec4f {
    let texel = vec2i(position.xy);
    let colour = textureLoad(page_texture, texel, COLOUR_LAYER, 0);
    let normal_and_convexity = textureLoad(page_texture, texel, NORMAL_LAYER, 0) * 2.0 - 1.0;
    let tint = textureLoad(page_texture, texel, TINT_LAYER, 0);
    let wet = wet_darkening(textureLoad(page_texture, texel, WETNESS_LAYER, 0).r, 0.0);

    let albedo = linear_from_gamma(colour.rgb * wet * (1.0 - tint.a) + tint.rgb);
    let normal = normal_and_convexity.xyz;
    let light = shade(albedo, normal, lambert(normal), terrain_sky_visibility(normal_and_convexity.w));
    // Alpha marks the holes.
    return vec4f(tonemap(light), colour.a);
}
