// Water over the terrain: the ground's own triangles, laid flat at its level.

struct Varying {
    @builtin(position) position: vec4f,
    // From the eye, and the depth.
    @location(0) relative: vec4f,
}

@vertex
fn vertex(@location(0) point: vec4f) -> Varying {
    // An open sea reaches out past the terrain's edge, to cover the bottom that is seen at a slant from there.
    let outwards = step(frame.extent_m.xy, point.xz) - step(point.xz, vec2f(0.0));
    let map = point.xz + outwards * frame.water_endless * max(frame.water_level - point.y, 0.0) * 40.0;
    let relative = vec3f(map.x, frame.water_level, map.y) - frame.eye;
    return Varying(clip(relative), vec4f(relative, frame.water_level - point.y));
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    return water(in.relative.xyz, max(in.relative.w, 0.0));
}
