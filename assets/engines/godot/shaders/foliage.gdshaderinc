// The light on meshes and impostors. Leaves wrap it around, and glow when it is behind them.

#include "matte.gdshaderinc"

uniform bool is_foliage = false;

// How much sky the point sees, and the share of the sun that the plant's own leaves let through.
varying float openness;
varying float own_light;

void light() {
	float facing = dot(NORMAL, LIGHT);
	float direct = max(facing, 0.0);
	float reaching = ATTENUATION * own_light;
	if (is_foliage) {
		float behind = clamp(-dot(VIEW, LIGHT), 0.0, 1.0);
		direct = clamp(facing * 0.62 + 0.38, 0.0, 1.0) + behind * behind * behind * 0.5;
		reaching = LIGHT_IS_DIRECTIONAL ? mix(reaching, 1.0, 0.12) : reaching;
	}
	DIFFUSE_LIGHT += LIGHT_COLOR / PI * direct * reaching * (0.45 + 0.55 * openness);
}
