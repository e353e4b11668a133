// The wireframe, the grid and the contour lines that can be drawn on the ground.

import package::frame::frame;

const WIRE_COLOUR = vec3f(0.9, 0.95, 0.9);
const WIRE_OPACITY = 0.75;
const GROUND_BRIGHTNESS_UNDER_WIRE = 0.55;
const CONTOUR_COLOUR = vec3f(0.16, 0.09, 0.04);
const CONTOUR_OPACITY = 0.8;
const MINOR_CONTOUR_STRENGTH = 0.5;
const CONTOURS_PER_MAJOR = 5.0;
const GRID_COLOUR = vec3f(1.0);
const GRID_OPACITY = 0.45;
// An interval of 0 switches lines off; this keeps the division by it finite.
const MIN_INTERVAL_M = 1e-3;

// 1 where `value` is a whole number, fading over a pixel.
fn isoline(value: f32) -> f32 {
    // In lines per pixel: they fade away as they crowd, and level ground has none.
    const CROWDED = 0.5;
    const SPARSE = 0.2;
    const LEVEL = 1e-6;
    let per_pixel = max(fwidth(value), LEVEL);
    let distance_px = abs(fract(value + 0.5) - 0.5) / per_pixel;
    return (1.0 - saturate(distance_px)) * smoothstep(CROWDED, SPARSE, per_pixel) * step(2.0 * LEVEL, per_pixel);
}

// `stride` is how many samples wide the quads of the node are.
fn add_lines(ground: vec3f, world: vec3f, stride: f32) -> vec3f {
    let quads = world.xz / (frame.sample_spacing_m * stride);
    let wire = max(max(isoline(quads.x), isoline(quads.y)), isoline(quads.x + quads.y));
    let squares = world.xz / max(frame.grid_interval_m, MIN_INTERVAL_M);
    let grid = max(isoline(squares.x), isoline(squares.y)) * sign(frame.grid_interval_m);
    let level = world.y / max(frame.contour_interval_m, MIN_INTERVAL_M);
    let minor_contour = isoline(level) * MINOR_CONTOUR_STRENGTH;
    let contour = max(minor_contour, isoline(level / CONTOURS_PER_MAJOR)) * sign(frame.contour_interval_m);

    let wireframe = mix(ground * GROUND_BRIGHTNESS_UNDER_WIRE, WIRE_COLOUR, WIRE_OPACITY * wire);
    var colour = mix(ground, wireframe, frame.wireframe_opacity);
    colour = mix(colour, CONTOUR_COLOUR, contour * CONTOUR_OPACITY);
    return mix(colour, GRID_COLOUR, grid * GRID_OPACITY);
}
