// One triangle behind everything.

struct Varying {
    @builtin(position) position: vec4f,
    @location(0) direction: vec3f,
}

const ZENITH = vec3f(0.07, 0.2, 0.62);
const BELOW = vec3f(0.1, 0.125, 0.16);

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varying {
    let corner = vec2f(f32(index & 1u), f32(index >> 1u)) * 4.0 - 1.0;
    let direction = frame.forward + frame.right * corner.x * frame.slope_x + frame.up * corner.y * frame.slope_y;
    return Varying(vec4f(corner, 0.0, 1.0), direction);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let direction = normalize(in.direction);
    let height = abs(direction.y);
    var light = mix(HORIZON, select(BELOW, ZENITH, direction.y > 0.0), 1.18 * height / (height + 0.18));
    if DETAILED {
        let towards_sun = max(dot(direction, frame.sun), 0.0);
        let glow = pow(towards_sun, 12.0) * 0.25 + pow(towards_sun, 300.0) * 0.6 + smoothstep(0.9997, 0.9999, towards_sun) * 20.0;
        let overhead = direction.xz / (height + 0.12) * 0.11 + frame.seconds * 0.001;
        let cover = noise(overhead).r * 0.85 + noise(overhead * 4.3).r * 0.15;
        let cloud = smoothstep(0.53, 0.72, cover) * smoothstep(0.0, 0.2, direction.y);
        light = mix(light + SUN_LIGHT * glow, vec3f(1.7, 1.68, 1.68) - smoothstep(0.62, 0.9, cover) * 0.9, cloud);
    }
    return vec4f(display(light, 0.0), 1.0);
}
