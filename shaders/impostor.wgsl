// Far meshes, as one quad that blends the nearest baked views. `src/render/bake/impostor.rs` makes them.

const VIEWS = 8.0;

struct Varying {
    @builtin(position) position: vec4f,
    @location(0) relative: vec3f,
    // For each of three views: texture coordinates, the view's number and its weight.
    @location(1) first: vec4f,
    @location(2) second: vec4f,
    @location(3) third: vec4f,
    @location(4) @interpolate(flat) rotation: vec4f,
    // The tint, and how far the plant has turned from a mesh into this.
    @location(5) @interpolate(flat) tint: vec4f,
    // The haze, and the plant's radius.
    @location(6) @interpolate(flat) extra: vec2f,
    @location(7) @interpolate(flat) slope: vec3f,
}

// The axes of a view's picture, each as long as half of what it shows.
fn picture_axes(towards_eye: vec3f) -> mat2x3f {
    let reach = layer.impostor_reach;
    let right = normalize(vec3f(towards_eye.z + 1e-6, 0.0, -towards_eye.x));
    let half_height = min(reach.y * length(towards_eye.xz) + reach.x * abs(towards_eye.y), reach.z);
    return mat2x3f(right * reach.x, cross(right, towards_eye) * half_height);
}

fn view_of(view: vec2f, weight: f32, point: vec3f) -> vec4f {
    let square = view / (VIEWS - 1.0) * 2.0 - 1.0;
    let flat = vec2f(square.x + square.y, square.x - square.y) / 2.0;
    let axes = picture_axes(normalize(vec3f(flat.x, 1.0 - abs(flat.x) - abs(flat.y), flat.y)));
    let uv = vec2f(dot(point, axes[0]) / dot(axes[0], axes[0]), dot(point, axes[1]) / dot(axes[1], axes[1]));
    return vec4f(uv * 0.5 + 0.5, view.y * VIEWS + view.x + 0.5, weight);
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Varying {
    let plant = plant(index >> 2u);
    let shown = max(plant.impostor, frame.impostors_only);
    let corner = vec2f(f32(index & 1u), f32(index >> 1u & 1u)) * 2.0 - 1.0;

    // The quad is laid out in the mesh's own space, so that it is turned and stretched as the mesh would be.
    let centre = plant.relative + rotate(plant.rotation, layer.impostor_centre * plant.size);
    let unturned = rotate(plant.rotation * vec4f(-1.0, -1.0, -1.0, 1.0), select(-centre, frame.sun, SHADOW_PASS));
    let towards_eye = normalize(unturned / (plant.size + 1e-9));
    let point = picture_axes(towards_eye) * corner * sign(shown);
    var offset = rotate(plant.rotation, (layer.impostor_centre + point) * plant.size);
    if frame.wind > 0.0 {
        offset += sway(plant, offset);
    }
    let relative = plant.relative + offset;

    let above = vec3f(towards_eye.x, max(towards_eye.y, 1e-3), towards_eye.z);
    let flat = above.xz / (abs(above.x) + above.y + abs(above.z));
    let grid = (vec2f(flat.x + flat.y, flat.x - flat.y) * 0.5 + 0.5) * (VIEWS - 1.0);
    // The nearest view, and the two that make a triangle around the true direction with it.
    let nearest = round(grid);
    let away = abs(grid - nearest);
    let step = sign(grid - nearest);
    let sideways = select(vec2f(0.0, step.y), vec2f(step.x, 0.0), away.x > away.y);
    return Varying(
        clip(relative),
        relative,
        view_of(nearest, select(1.0, 1.0 - max(away.x, away.y), DETAILED), point),
        view_of(nearest + sideways, abs(away.x - away.y), point),
        view_of(nearest + step, min(away.x, away.y), point),
        plant.rotation,
        vec4f(plant.tint, shown),
        vec2f(haze(relative), layer.impostor_reach.x * abs(plant.size.x)),
        (plant.ground_normal - vec3f(0.0, 0.7, 0.0)) * smoothstep(20.0, 120.0, length(relative) / layer.height_m) * 1.6,
    );
}

fn blend(views: texture_2d_array<f32>, in: Varying) -> vec4f {
    var texel = textureSample(views, clamped, in.first.xy, i32(in.first.z)) * in.first.w;
    if DETAILED {
        texel += textureSample(views, clamped, in.second.xy, i32(in.second.z)) * in.second.w;
        texel += textureSample(views, clamped, in.third.xy, i32(in.third.z)) * in.third.w;
    }
    return texel;
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let texel = blend(albedo_texture, in);
    let shape = blend(normal_texture, in);
    // Views that disagree about a leaf halve its alpha, so blending needs a lower threshold.
    let alpha = coverage(texel.a, layer.alpha_threshold * select(1.0, 0.8, DETAILED));
    if alpha < 0.02 || is_sunken(in.relative) || dither(in.position.xy) >= in.tint.w {
        discard;
    }
    let own = normalize(rotate(in.rotation, (shape.xyz * 2.0 - 1.0) / layer.stretch));
    // From far away a forest is lit like the slope that it stands on.
    let normal = normalize(own + in.slope);
    // The quad passes through the plant's middle; its surface is further out, along the normal.
    let sun = sunlight(in.relative + (normal * 0.5 + frame.sun * 0.15) * in.extra.y, normal);
    // A flat picture has no branches to shade each other, so its hollows are deepened in their place.
    let own_shadow = mix(1.0, smoothstep(0.2, 0.95, shape.a) * saturate(0.7 + dot(own, frame.sun) * 0.6), material.foliage * 0.8);
    return vec4f(display(shade_mesh(texel.rgb * texel.rgb * in.tint.rgb, normal, in.relative, sun * own_shadow, shape.a), in.extra.x), alpha);
}

@fragment
fn cast_shadow(in: Varying) {
    if blend(albedo_texture, in).a < layer.alpha_threshold || dither(in.position.xy) >= in.tint.w {
        discard;
    }
}
