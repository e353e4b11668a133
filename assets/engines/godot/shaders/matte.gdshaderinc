// What all of Sward's surfaces share. Their textures have a gamma of 2, so colours are squared.

// The share of the sky's light that falls on a surface with this normal, in world space.
float sky_share(vec3 normal) {
	return 0.7 + 0.3 * normal.y;
}
