// The ground. Triangles give the shape; a page gives colour, normals and the wash.

struct Varying {
    @builtin(position) position: vec4f,
    // The page's texture coordinates, the haze, and how much of the wash shows.
    @location(0) page: vec4f,
    @location(1) relative: vec3f,
    @location(2) @interpolate(flat) stride: f32,
}

// `w` is the node's stride, negated on the hem of its skirt.
@vertex
fn vertex(@location(0) point: vec4f) -> Varying {
    var relative = point.xyz - frame.eye;
    let distance = length(relative);
    // Skirts shorten towards the terrain's edge, under which they would show.
    let to_edge = min(point.xz, frame.extent_m.xy - point.xz);
    relative.y -= select(0.0, min(frame.skirt_slope * distance, 0.6 * min(to_edge.x, to_edge.y)), point.w < 0.0);
    let uv = (point.xz - page.placement.xy) * page.placement.z;
    let wash = max(frame.overlay, 0.3 + 0.7 * smoothstep(15.0, 140.0, distance));
    return Varying(clip(relative), vec4f(uv, haze(relative), wash), relative, abs(point.w));
}

fn detailed_colour(in: Varying, world: vec3f) -> vec3f {
    let relief = page_texel(in.page.xy, RELIEF) * 2.0 - 1.0;
    let wash = page_texel(in.page.xy, WASH) * in.page.w;
    let broad = noise(world.xz / 173.0);
    let fine = noise(world.xz / 11.0);
    var ground = Ground(page_texel(in.page.xy, COLOUR).rgb * (0.62 + 0.3 * fine.g + 0.46 * fine.b), vec3f(0.0));
    if TEXTURED {
        let variety = saturate(0.12 + smoothstep(8.0, 90.0, length(in.relative)) * 0.5 + (broad.g - 0.5) * 0.7);
        ground = textured_ground(in.page.xy, Spot(world, dpdx(in.relative), dpdy(in.relative), relief.xyz, variety), (fine.g - 0.5) * 1.1);
    }
    let albedo = ground.albedo * (0.86 + 0.28 * broad.r + 0.08 * relief.w) * (1.0 - wash.a) + wash.rgb;
    let normal = normalize(relief.xyz + ground.bump * (1.0 - wash.a));
    let direct = max(dot(normal, frame.sun), 0.0) * sunlight(in.relative, relief.xyz);
    return display(shade(albedo * albedo, normal, direct, 1.0 + 0.5 * min(relief.w, 0.0)), in.page.z);
}

// 1 where `value` is a whole number, fading over a pixel, and away altogether where such lines would crowd.
fn line(value: f32) -> f32 {
    let per_pixel = max(fwidth(value), 1e-6);
    return (1.0 - saturate(abs(fract(value + 0.5) - 0.5) / per_pixel)) * smoothstep(0.5, 0.2, per_pixel) * step(2e-6, per_pixel);
}

fn with_lines(ground: vec3f, world: vec3f, stride: f32) -> vec3f {
    let quad = world.xz / (frame.spacing_m * stride);
    let wire = max(max(line(quad.x), line(quad.y)), line(quad.x + quad.y));
    let square = world.xz / max(frame.grid_m, 1e-3);
    let grid = max(line(square.x), line(square.y)) * sign(frame.grid_m);
    let level = world.y / max(frame.contour_m, 1e-3);
    let contour = max(line(level) * 0.5, line(level / 5.0)) * sign(frame.contour_m);
    let wired = mix(ground, mix(ground * 0.55, vec3f(0.9, 0.95, 0.9), 0.75 * wire), frame.wireframe);
    return mix(mix(wired, vec3f(0.16, 0.09, 0.04), contour * 0.8), vec3f(1.0), grid * 0.45);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let world = in.relative + frame.eye;
    var colour: vec3f;
    if DETAILED {
        colour = detailed_colour(in, world);
    } else {
        colour = page_texel(in.page.xy, COLOUR).rgb;
        if TEXTURED {
            colour *= ground_detail(in.page.xy, world.xz);
        }
        colour = mix(colour, haze_colour(), in.page.z);
    }
    if LINES {
        colour = with_lines(colour, world, in.stride);
    }
    if HOLED || MIRROR_PASS {
        if is_sunken(in.relative) || (HOLED && is_hole(in.page.xy)) {
            discard;
        }
    }
    return vec4f(colour, 1.0);
}
