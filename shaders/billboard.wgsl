// Textured quads: one that faces the camera, or two fixed ones that cross.

const MIDDLING = 0.4;

struct Varying {
    @builtin(position) position: vec4f,
    // Texture coordinates, the atlas cell and the haze.
    @location(0) texel: vec4f,
    // The light that does not depend on shadow, and the light that does; both times the tint.
    @location(1) light: vec3f,
    @location(2) sun: vec3f,
    @location(3) relative: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varying {
    let quad = index >> 2u;
    let crossed = layer.quads_per_plant == 2u;
    let plant = plant(select(quad, quad >> 1u, crossed));
    let corner = vec2f(f32(index & 1u), f32(index >> 1u & 1u));

    var up = rotate(plant.rotation, vec3f(0.0, 1.0, 0.0));
    var across = rotate(plant.rotation, select(vec3f(1.0, 0.0, 0.0), vec3f(0.0, 0.0, 1.0), crossed && (quad & 1u) == 1u));
    if !crossed {
        let towards = select(normalize(-plant.relative), frame.sun, SHADOW_PASS);
        let right = select(frame.right, vec3f(frame.sun.z, 0.0, -frame.sun.x), SHADOW_PASS);
        // Yaw cannot turn a facing quad, so it mirrors half of them.
        let mirror = select(1.0, -1.0, across.z > 0.0);
        across = normalize(right - up * dot(right, up));
        // Seen from above, an upright quad would be a line, so it leans back.
        up = normalize(up + cross(up, across) * max(towards.y - 0.3, 0.0) * 1.3);
        across *= mirror;
    }
    var offset = across * (corner.x - 0.5) * plant.size.x + up * corner.y * plant.size.y;
    if frame.wind > 0.0 {
        offset += sway(plant, offset);
    }

    // Lit like the ground beneath, and darker at the root.
    let normal = normalize(plant.ground_normal + vec3f(0.0, 0.25, 0.0));
    let albedo = plant.tint * (0.42 + 0.55 * corner.y);
    let relative = plant.relative + offset;
    let sun = select(vec3f(0.0), albedo * frame.sun_light * max(dot(normal, frame.sun), 0.0), LIT);
    var light = shade(albedo, normal, 0.0, 1.0) + select(sun, vec3f(0.0), CASCADES > 0);
    if !DETAILED {
        // The display's curve is taken once, for a middling texel, and not for each pixel.
        light = display(light * MIDDLING, 0.0) * inverseSqrt(MIDDLING);
    }
    // The shadow is looked up clear of the plant's own.
    let clear = relative + frame.sun * plant.size.x * select(0.0, 0.6, layer.height_m >= 1.0);
    return Varying(clip(relative), vec4f(corner.x, 1.0 - corner.y, f32(plant.cell) + 0.5, haze(relative)), light, sun, clear);
}

fn texel(in: Varying) -> vec4f {
    return textureSample(albedo_texture, clamped, in.texel.xy, i32(in.texel.z));
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let texel = texel(in);
    // With soft edges, the solid core is drawn first and the fringe is blended over it.
    let threshold = select(layer.alpha_threshold, max(layer.alpha_threshold, 0.8), layer.soft_edges == 1u);
    let alpha = select(coverage(texel.a, threshold), saturate(texel.a / threshold), SOFT_EDGE);
    if alpha < 0.02 || is_sunken(in.relative) {
        discard;
    }
    if !DETAILED {
        return vec4f(mix(texel.rgb * in.light, haze_colour(), in.texel.w), alpha);
    }
    var light = in.light;
    if CASCADES > 0 {
        light += in.sun * sunlight(in.relative, vec3f(0.0, 1.0, 0.0));
    }
    return vec4f(display(texel.rgb * texel.rgb * light, in.texel.w), alpha);
}

@fragment
fn cast_shadow(in: Varying) {
    if texel(in).a < layer.alpha_threshold {
        discard;
    }
}
