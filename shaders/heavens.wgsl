// The sky in any direction, and the water that reflects it.

const BELOW = vec3f(0.17, 0.165, 0.155);

// The faces are north, east, south, west, up and down; see `Skybox` in `src/world/environment.rs`.
fn skybox(direction: vec3f) -> vec3f {
    let size = abs(direction);
    var face = vec4f(direction.x * -sign(direction.z), -direction.y, size.z, select(0.0, 2.0, direction.z > 0.0));
    if size.y > max(size.x, size.z) {
        face = vec4f(direction.x, direction.z * -sign(direction.y), size.y, select(5.0, 4.0, direction.y > 0.0));
    } else if size.x > size.z {
        face = vec4f(direction.z * sign(direction.x), -direction.y, size.x, select(3.0, 1.0, direction.x > 0.0));
    }
    return textureSampleLevel(skybox_texture, clamped, face.xy / face.z * 0.5 + 0.5, i32(face.w), 0.0).rgb;
}

// Below the horizon it is a plain backdrop.
fn clear_sky(direction: vec3f) -> vec3f {
    let height = abs(direction.y);
    return mix(frame.horizon, select(frame.horizon * BELOW, frame.zenith, direction.y > 0.0), 1.18 * height / (height + 0.18));
}

// As the screen shows it.
fn sky(direction: vec3f) -> vec3f {
    if MAY_HAVE_SKYBOX && frame.clouds < 0.0 {
        return skybox(direction);
    }
    var light = clear_sky(direction);
    if DETAILED {
        let towards_sun = max(dot(direction, frame.sun), 0.0);
        let glow = pow(towards_sun, 12.0) * 0.25 + pow(towards_sun, 300.0) * 0.6 + smoothstep(0.9997, 0.9999, towards_sun) * 20.0;
        let overhead = direction.xz / (abs(direction.y) + 0.12) * 0.11 + frame.seconds * 0.001;
        let cover = noise(overhead).r * 0.85 + noise(overhead * 4.3).r * 0.15 + (frame.clouds - 0.5) * 0.7;
        let cloud = smoothstep(0.48, 0.66, cover) * smoothstep(0.0, 0.2, direction.y);
        let cloud_light = (frame.sun_light * 0.6 + frame.horizon * 0.7) * (1.0 - smoothstep(0.56, 0.85, cover) * 0.55);
        light = mix(light + frame.sun_light * glow, cloud_light, cloud);
    }
    return display(light, 0.0);
}

// The water's surface at a point, `depth_m` above the bottom, as a colour and how much it covers what is beneath.
fn water(relative: vec3f, depth_m: f32) -> vec4f {
    let at = relative.xz + frame.eye.xz;
    let drift = frame.seconds * 0.012;
    var ripple = noise(at * vec2f(0.021, 0.043) + drift).rg - 0.5;
    if DETAILED {
        ripple += noise(at * vec2f(0.11, 0.07) - drift * 2.0).gr - 0.5;
    }
    // Far ripples are smaller than a pixel, and their repeats would show.
    ripple *= frame.water_ripples * 0.5 / (1.0 + length(relative) / 350.0);
    let away = normalize(relative);
    let normal = normalize(vec3f(ripple.x, 1.0, ripple.y));
    let bounced = reflect(away, normal);
    var mirrored = sky(vec3f(bounced.x, abs(bounced.y), bounced.z));
    if DETAILED && frame.water_mirrors > 0.0 {
        let projected = clip(relative);
        let land = textureSampleLevel(mirror_texture, clamped, projected.xy / projected.w * vec2f(0.5, -0.5) + 0.5 + ripple * vec2f(0.05, 0.16), 0.0);
        mirrored = mirrored * (1.0 - land.a) + land.rgb;
    }

    // Light goes down through the water and comes back along the line of sight.
    let murk = 1.0 - exp(-1.5 * depth_m * (1.0 + 1.0 / max(abs(away.y), 0.25)) / frame.water_clarity_m);
    let deep = display(shade(frame.water_colour, vec3f(0.0, 1.0, 0.0), frame.sun.y, 1.0), 0.0);
    let fresnel = 0.1 + 0.8 * pow(1.0 - min(abs(dot(away, normal)), 1.0), 4.0);
    let cover = fresnel + (1.0 - fresnel) * murk;
    let colour = (mirrored * fresnel + deep * (1.0 - fresnel) * murk) / cover;
    return vec4f(mix(colour, display(frame.horizon, 0.0), haze(relative)), cover * saturate(depth_m / 0.2));
}
