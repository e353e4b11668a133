shader_type sky;

#include "sky.gdshaderinc"

// Whether there is water below the horizon, beyond where the camera draws.
uniform bool has_sea = false;

void sky() {
	bool is_sea = has_sea && EYEDIR.y < 0.0;
	COLOR = sky_light(is_sea ? vec3(EYEDIR.x, -EYEDIR.y, EYEDIR.z) : EYEDIR);
	if (is_sea) {
		vec3 sea = light_from_display(mix(deep_water, display_from_light(COLOR), water_fresnel(EYEDIR.y)));
		COLOR = mix(horizon_light, sea, smoothstep(0.0, 0.05, -EYEDIR.y));
	}
}
