// Water over the terrain: the ground's own triangles, laid flat at its level.

struct Varying {
    @builtin(position) position: vec4f,
    // From the eye, and the depth.
    @location(0) relative: vec4f,
}

@vertex
fn vertex(@location(0) point: vec4f) -> Varying {
    let relative = vec3f(point.x, frame.water_level, point.z) - frame.eye;
    return Varying(clip(relative), vec4f(relative, frame.water_level - point.y));
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    return water(in.relative.xyz, max(in.relative.w, 0.0));
}
