// The sky in any direction, for the background and for water to reflect.

#include "noise.gdshaderinc"

const vec3 BELOW_HORIZON = vec3(0.17, 0.165, 0.155);

uniform vec3 towards_sun;
uniform vec3 sun_light;
uniform vec3 horizon_light;
uniform vec3 zenith_light;
uniform float clouds : hint_range(0.0, 1.0);
uniform bool has_skybox = false;
// North, east, south, west, up and down.
uniform sampler2DArray skybox : filter_linear, repeat_disable;
// What the screen shows of deep water.
uniform vec3 deep_water;

// What the screen shows of some light, through the environment's tone curve.
vec3 display_from_light(vec3 light) {
	return sqrt(light * inversesqrt(1.0 + light * light));
}

vec3 light_from_display(vec3 shown) {
	vec3 squared = min(shown * shown, vec3(0.99));
	return squared * inversesqrt(1.0 - squared * squared);
}

vec3 skybox_light(vec3 direction) {
	vec3 size = abs(direction);
	vec3 on_face = vec3(direction.x * -sign(direction.z), -direction.y, size.z);
	float face = direction.z > 0.0 ? 2.0 : 0.0;
	if (size.y > max(size.x, size.z)) {
		on_face = vec3(direction.x, direction.z * -sign(direction.y), size.y);
		face = direction.y > 0.0 ? 4.0 : 5.0;
	} else if (size.x > size.z) {
		on_face = vec3(direction.z * sign(direction.x), -direction.y, size.x);
		face = direction.x > 0.0 ? 1.0 : 3.0;
	}
	return light_from_display(textureLod(skybox, vec3(on_face.xy / on_face.z * 0.5 + 0.5, face), 0.0).rgb);
}

vec3 procedural_light(vec3 direction) {
	float height = abs(direction.y);
	vec3 pole = direction.y > 0.0 ? zenith_light : horizon_light * BELOW_HORIZON;
	vec3 clear = mix(horizon_light, pole, 1.18 * height / (height + 0.18));

	float sunward = max(dot(direction, towards_sun), 0.0);
	float halo = pow(sunward, 12.0) * 0.25 + pow(sunward, 300.0) * 0.6;
	float disc = smoothstep(0.9997, 0.9999, sunward) * 20.0;

	vec2 overhead = direction.xz / (height + 0.12) * 0.11;
	float cover = noise(overhead).r * 0.85 + noise(overhead * 4.3).r * 0.15 + (clouds - 0.5) * 0.7;
	float cloud = smoothstep(0.48, 0.66, cover) * smoothstep(0.0, 0.2, direction.y);
	vec3 cloud_light = (sun_light * 0.6 + horizon_light * 0.7) * (1.0 - smoothstep(0.56, 0.85, cover) * 0.55);
	return mix(clear + sun_light * (halo + disc), cloud_light, cloud);
}

vec3 sky_light(vec3 direction) {
	if (has_skybox) {
		return skybox_light(direction);
	}
	return procedural_light(direction);
}

// The share of the light that water reflects, when seen at this cosine to its normal.
float water_fresnel(float cosine) {
	return 0.1 + 0.8 * pow(1.0 - min(abs(cosine), 1.0), 4.0);
}
