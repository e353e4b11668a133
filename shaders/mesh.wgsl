// Near plants, as instanced meshes.

struct Varying {
    @builtin(position) position: vec4f,
    @location(0) relative: vec3f,
    @location(1) normal: vec3f,
    // Texture coordinates, the haze, and how far the plant has turned into an impostor.
    @location(2) texel: vec4f,
    // Alpha is how much sky the point sees.
    @location(3) colour: vec4f,
}

@vertex
fn vertex(
    @builtin(instance_index) index: u32,
    @location(0) position: vec3f,
    @location(1) normal: vec3f,
    @location(2) uv: vec2f,
    @location(3) colour: vec4f,
) -> Varying {
    let plant = plant(index);
    var offset = rotate(plant.rotation, position * plant.size);
    if frame.wind > 0.0 {
        let flutter = sin(frame.seconds * 5.0 + dot(offset + plant.relative + frame.eye, vec3f(2.1, 3.3, 1.7)));
        let sway = sway(plant, offset);
        offset += sway + normal * flutter * material.foliage * min(length(sway) * 0.3, 0.04);
    }
    let relative = plant.relative + offset;
    let turned = rotate(plant.rotation, normal * sign(plant.size) / (abs(plant.size) + 1e-6));
    let tinted = vec4f(colour.rgb * material.colour * plant.tint, colour.a);
    return Varying(clip(relative), relative, turned, vec4f(uv, haze(relative), plant.impostor), tinted);
}

@fragment
fn fragment(in: Varying) -> @location(0) vec4f {
    let texel = textureSample(albedo_texture, repeating, in.texel.xy, 0);
    let face = cross(dpdx(in.relative), dpdy(in.relative));
    let alpha = coverage(texel.a, layer.alpha_threshold);
    if alpha < 0.02 || dither(in.position.xy) < in.texel.w {
        discard;
    }
    // A leaf's normal belongs to the crown, and is the same from both sides.
    let is_turned_away = dot(in.normal, face) * dot(in.relative, face) > 0.0;
    let normal = normalize(in.normal) * select(1.0, -1.0, is_turned_away && material.foliage == 0.0);
    let light = shade_mesh(texel.rgb * texel.rgb * in.colour.rgb, normal, in.relative, sunlight(in.relative, normal), in.colour.a);
    return vec4f(display(light, in.texel.z), alpha);
}

@fragment
fn cast_shadow(in: Varying) {
    if textureSample(albedo_texture, repeating, in.texel.xy, 0).a < layer.alpha_threshold || dither(in.position.xy) < in.texel.w {
        discard;
    }
}
