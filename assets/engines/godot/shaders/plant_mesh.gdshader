// Near plants, as instanced meshes.
shader_type spatial;
render_mode skip_vertex_transform, cull_disabled, specular_disabled;

#include "plant.gdshaderinc"

varying flat float impostor;

#define IS_DISCARDED texel.a < alpha_threshold || dither(FRAGCOORD.xy) < impostor
#include "mesh.gdshaderinc"

void vertex() {
	Plant plant = unpack_plant(INSTANCE_CUSTOM, MODEL_MATRIX, MAIN_CAM_INV_VIEW_MATRIX[3].xyz);
	impostor = plant.impostor;
	world_normal = normalize(plant.rotation * (NORMAL / stretch));
	vec3 offset = plant.rotation * (VERTEX * plant.size) * float(plant.impostor < 1.0);
	vec3 swayed = sway(plant, offset);
	if (is_foliage) {
		float flutter = sin(TIME * 5.0 + dot(plant.foot + offset, vec3(2.1, 3.3, 1.7)));
		swayed += world_normal * flutter * min(length(swayed) * 0.3, 0.04);
	}
	COLOR.rgb *= plant.tint;
	VERTEX = (VIEW_MATRIX * vec4(plant.foot + offset + swayed, 1.0)).xyz;
	NORMAL = mat3(VIEW_MATRIX) * world_normal;
}
