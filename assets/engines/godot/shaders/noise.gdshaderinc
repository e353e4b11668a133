uniform sampler2D noise_texture : filter_linear_mipmap, repeat_enable;

// Three smooth, seamless noises around 0.5, from coarse in red to grainy in blue.
vec3 noise(vec2 at) {
	return texture(noise_texture, at).rgb;
}
