// A road's textured strip, blended over the ground.

@group(1) @binding(1) var strip_texture: texture_2d_array<f32>;

struct Varying {
    @builtin(position) position: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
}

@vertex
fn vertex(@location(0) position: vec3f, @location(1) normal: vec3f, @location(2) uv: vec2f) -> Varying {
    // Far ground is drawn coarsely, so the strip is lifted by about as much as that may be out.
    var relative = position - frame.eye;
    relative.y += 0.03 + length(relative) * min(frame.skirt_slope * 0.25, 0.004);
    return Varying(clip(relative), relative, normal, uv);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let texel = textureSample(strip_texture, repeating, in.uv, 0);
    let direct = max(dot(in.normal, frame.sun), 0.0) * sunlight(in.relative, in.normal);
    return vec4f(display(shade(texel.rgb * texel.rgb, in.normal, direct, 1.0), haze(in.relative)), texel.a);
}
