// Textured quads: one that faces the camera, or two fixed ones that cross.
shader_type spatial;
render_mode skip_vertex_transform, cull_disabled, diffuse_lambert, specular_disabled;

#include "matte.gdshaderinc"
#include "plant.gdshaderinc"

uniform sampler2DArray atlas_cells : filter_linear_mipmap, repeat_disable;
uniform bool is_crossed = false;
uniform vec3 towards_sun = vec3(0.0, 1.0, 0.0);

varying flat float atlas_cell;
varying flat vec3 ground_normal;
// From the quad to where its shadow is looked up, clear of its own.
varying flat float shadow_offset_m;

void vertex() {
	Plant plant = unpack_plant(INSTANCE_CUSTOM, MODEL_MATRIX, MAIN_CAM_INV_VIEW_MATRIX[3].xyz);
	vec3 offset = plant.rotation * (VERTEX * plant.size);
	if (!is_crossed) {
		vec3 towards_eye = IN_SHADOW_PASS ? INV_VIEW_MATRIX[2].xyz : normalize(CAMERA_POSITION_WORLD - plant.foot);
		vec3 right = INV_VIEW_MATRIX[0].xyz;
		vec3 up = plant.rotation[1];
		vec3 across = normalize(right - up * dot(right, up));
		// Seen from above, an upright quad would be a line, so it leans back.
		up = normalize(up + cross(up, across) * max(towards_eye.y - 0.3, 0.0) * 1.3);
		// Yaw cannot turn a facing quad, so it mirrors half of them.
		across *= plant.rotation[0].z > 0.0 ? -1.0 : 1.0;
		offset = across * VERTEX.x * plant.size.x + up * VERTEX.y * plant.size.y;
	}
	// Lit like the ground beneath, and darker at the root.
	ground_normal = normalize(plant.ground_normal + vec3(0.0, 0.25, 0.0));
	COLOR.rgb = plant.tint * (0.42 + 0.55 * VERTEX.y);
	atlas_cell = plant.atlas_cell;
	shadow_offset_m = height_m >= 1.0 ? plant.size.x * 0.6 : 0.0;
	VERTEX = (VIEW_MATRIX * vec4(plant.foot + offset + sway(plant, offset), 1.0)).xyz;
	NORMAL = mat3(VIEW_MATRIX) * ground_normal;
}

void fragment() {
	vec4 texel = texture(atlas_cells, vec3(UV, atlas_cell));
	if (texel.a < alpha_threshold) {
		discard;
	}
	ALBEDO = texel.rgb * texel.rgb * COLOR.rgb;
	NORMAL = mat3(VIEW_MATRIX) * ground_normal;
	LIGHT_VERTEX = VERTEX + mat3(VIEW_MATRIX) * towards_sun * shadow_offset_m;
	AO = sky_share(ground_normal);
	SPECULAR = 0.0;
}
