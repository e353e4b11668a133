// The surface of a mesh. The vertex colour's alpha is how much sky the point sees.

#include "foliage.gdshaderinc"

uniform vec3 albedo = vec3(1.0);
uniform sampler2D albedo_texture : hint_default_white, filter_linear_mipmap_anisotropic, repeat_enable;

// Godot's own is flipped on back faces.
varying vec3 world_normal;

void fragment() {
	vec4 texel = texture(albedo_texture, UV);
	vec3 face = cross(dFdx(VERTEX), dFdy(VERTEX));
#ifdef IS_DISCARDED
	if (IS_DISCARDED) {
		discard;
	}
#endif
	vec3 normal = normalize(world_normal);
	// A leaf's normal belongs to the crown, and is the same from both sides.
	if (!is_foliage && dot(mat3(VIEW_MATRIX) * normal, face) * dot(VIEW, face) < 0.0) {
		normal = -normal;
	}
	ALBEDO = texel.rgb * texel.rgb * albedo * COLOR.rgb;
	NORMAL = mat3(VIEW_MATRIX) * normal;
	AO = sky_share(normal) * COLOR.a;
	SPECULAR = 0.0;
	openness = COLOR.a;
	own_light = 1.0;
}
