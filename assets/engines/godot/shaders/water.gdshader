shader_type spatial;
render_mode unshaded, cull_disabled, shadows_disabled, fog_disabled;

#include "sky.gdshaderinc"

const int MARCH_STEPS = 24;
const int REFINING_STEPS = 5;
const float STEP_GROWTH = 1.4;

uniform float clarity_m = 4.0;
uniform float haze_per_m = 0.0;
uniform float ripples : hint_range(0.0, 1.0) = 0.3;
uniform bool reflects_land = true;
uniform sampler2D depth_texture : hint_depth_texture, filter_nearest, repeat_disable;
uniform sampler2D screen_texture : hint_screen_texture, filter_linear, repeat_disable;

varying vec2 map;

void vertex() {
	map = VERTEX.xz;
}

// In view space.
vec3 scene_point(vec2 uv, mat4 view_from_clip) {
	vec4 point = view_from_clip * vec4(uv * 2.0 - 1.0, max(textureLod(depth_texture, uv, 0.0).r, 1e-9), 1.0);
	return point.xyz / point.w;
}

vec2 screen_uv(vec3 point, mat4 clip_from_view) {
	vec4 clip = clip_from_view * vec4(point, 1.0);
	return clip.xy / max(clip.w, 1e-4) * 0.5 + 0.5;
}

// Marches a ray through the depth buffer. Returns where on screen it hit, and how far to trust that.
vec3 trace(vec3 from, vec3 direction, mat4 clip_from_view, mat4 view_from_clip) {
	float before = 0.0;
	float after = 0.3 + 0.005 * length(from);
	for (int stride = 0; stride < MARCH_STEPS; stride++) {
		vec3 point = from + direction * after;
		vec2 uv = screen_uv(point, clip_from_view);
		float behind = scene_point(uv, view_from_clip).z - point.z;
		bool is_sky = textureLod(depth_texture, uv, 0.0).r == 0.0;
		// What is nearer than the ray's start only hides the ray.
		if (!is_sky && behind > 0.0 && behind < after * 1.2) {
			for (int refinement = 0; refinement < REFINING_STEPS; refinement++) {
				float middle = (before + after) / 2.0;
				point = from + direction * middle;
				vec2 middle_uv = screen_uv(point, clip_from_view);
				if (scene_point(middle_uv, view_from_clip).z > point.z) {
					after = middle;
					uv = middle_uv;
				} else {
					before = middle;
				}
			}
			return vec3(uv, smoothstep(0.0, 0.08, uv.y));
		}
		if (uv.y < 0.0 || point.z > 0.0) {
			break;
		}
		before = after;
		after *= STEP_GROWTH;
	}
	return vec3(0.0);
}

void fragment() {
	float drift = TIME * 0.012;
	vec2 ripple = noise(map * vec2(0.021, 0.043) + drift).rg + noise(map * vec2(0.11, 0.07) - drift * 2.0).gr - 1.0;
	// Far ripples are smaller than a pixel, and their repeats would show.
	ripple *= ripples * 0.5 / (1.0 + length(VERTEX) / 350.0);
	vec3 normal = normalize(vec3(ripple.x, 1.0, ripple.y));
	vec3 away = normalize(mat3(INV_VIEW_MATRIX) * VERTEX);
	vec3 bounced = reflect(away, normal);
	vec3 mirrored = display_from_light(sky_light(vec3(bounced.x, abs(bounced.y), bounced.z)));
	vec3 up = VIEW_MATRIX[1].xyz;
	if (reflects_land && away.y < 0.0) {
		vec3 hit = trace(VERTEX, reflect(normalize(VERTEX), up), PROJECTION_MATRIX, INV_PROJECTION_MATRIX);
		vec3 land = textureLod(screen_texture, hit.xy + ripple * vec2(0.05, 0.08), 0.0).rgb;
		mirrored = mix(mirrored, display_from_light(land), hit.z);
	}

	// Light goes down through the water and comes back along the line of sight.
	float depth_m = abs(dot(VERTEX - scene_point(SCREEN_UV, INV_PROJECTION_MATRIX), up));
	float murk = 1.0 - exp(-1.5 * depth_m * (1.0 + 1.0 / max(abs(away.y), 0.25)) / clarity_m);
	float fresnel = water_fresnel(dot(away, normal));
	float cover = fresnel + (1.0 - fresnel) * murk;
	vec3 surface = (mirrored * fresnel + deep_water * (1.0 - fresnel) * murk) / cover;
	surface = mix(display_from_light(horizon_light), surface, exp(-length(VERTEX) * haze_per_m));
	cover *= min(depth_m / 0.2, 1.0);

	// Sward blends what the screen shows, and Godot blends light. This colour and alpha give the same result.
	vec3 bottom = max(textureLod(screen_texture, SCREEN_UV, 0.0).rgb, vec3(1e-4));
	vec3 blended = light_from_display(mix(display_from_light(bottom), surface, cover));
	vec3 left = blended / bottom;
	ALPHA = clamp(1.0 - min(left.r, min(left.g, left.b)), max(cover, 1e-3), 1.0);
	ALBEDO = (blended - bottom * (1.0 - ALPHA)) / ALPHA;
}
