// One triangle behind everything: the sky, and with endless water, the sea beyond the terrain.

struct Varying {
    @builtin(position) position: vec4f,
    @location(0) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varying {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let direction = frame.forward + frame.right * corner.x * frame.slope_x + frame.up * corner.y * frame.slope_y;
    return Varying(vec4f(corner, 0.0, 1.0), direction);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let direction = normalize(in.direction);
    var colour = sky(direction);
    if SEA {
        let above = frame.eye.y - frame.water_level;
        let sea = water(direction * abs(above) / max(-direction.y, 1e-4), 1e4).rgb;
        colour = select(colour, sea, direction.y < 0.0 && above > 0.0);
    }
    return vec4f(colour, 1.0);
}
