// A grid behind everything: the sky, and with endless water, the sea beyond the terrain.

const GRID = vec2u(6u, 24u);
// A plain gradient is worked out at the grid's corners alone.
const IS_GRADIENT = !DETAILED && !SEA && !MAY_HAVE_SKYBOX;

struct Varying {
    @builtin(position) position: vec4f,
    // The direction, or for a gradient, the colour.
    @location(0) value: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varying {
    let square = index / 6u;
    let step = (vec2u(0x32u, 0x2cu) >> vec2u(index % 6u)) & vec2u(1u);
    let corner = vec2f(vec2u(square % GRID.x, square / GRID.x) + step) / vec2f(GRID) * 2.0 - 1.0;
    let direction = frame.forward + frame.right * corner.x * frame.slope_x + frame.up * corner.y * frame.slope_y;
    return Varying(vec4f(corner, 0.0, 1.0), select(direction, display(clear_sky(normalize(direction)), 0.0), IS_GRADIENT));
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    if IS_GRADIENT {
        return vec4f(in.value, 1.0);
    }
    let direction = normalize(in.value);
    var colour = sky(direction);
    if SEA {
        let above = frame.eye.y - frame.water_level;
        let sea = water(direction * abs(above) / max(-direction.y, 1e-4), 1e4).rgb;
        colour = select(colour, sea, direction.y < 0.0 && above > 0.0);
    }
    return vec4f(colour, 1.0);
}
