// The ground layers' textures: projected so that cliffs do not stretch, and mixed so that repeats do not show.

const int MAX_GROUND_LAYERS = 32;
// A texture that repeats less often than this, per metre, is a map of the place and is laid on as it is.
const float MAP_LIKE = 0.02;
const float FAINTEST_WEIGHT = 0.02;

uniform sampler2DArray ground_albedo : filter_linear_mipmap_anisotropic, repeat_enable;
uniform sampler2DArray ground_normals : filter_linear_mipmap_anisotropic, repeat_enable;
// Repeats per metre along X and Z, and the layer of the two arrays.
uniform vec3 ground_tiling[MAX_GROUND_LAYERS];
uniform vec3 ground_tints[MAX_GROUND_LAYERS];
uniform vec3 ground_means[MAX_GROUND_LAYERS];

struct GroundPoint {
	vec3 position;
	// How it changes from pixel to pixel.
	vec3 per_x;
	vec3 per_y;
	vec3 normal;
	// How much of a larger, turned copy of the texture is mixed in.
	float variety;
};

struct Ground {
	vec3 albedo;
	// To add to the normal.
	vec3 bump;
};

// The three layers that weigh most at a point, heaviest first. Only they are sampled.
struct Heaviest {
	ivec3 layers;
	vec3 weights;
};

Heaviest with_layer(Heaviest found, int layer, float weight) {
	if (weight > found.weights.x) {
		return Heaviest(ivec3(layer, found.layers.xy), vec3(weight, found.weights.xy));
	}
	if (weight > found.weights.y) {
		return Heaviest(ivec3(found.layers.x, layer, found.layers.y), vec3(found.weights.x, weight, found.weights.y));
	}
	if (weight > found.weights.z) {
		return Heaviest(ivec3(found.layers.xy, layer), vec3(found.weights.xy, weight));
	}
	return found;
}

Ground project_layer(int layer, GroundPoint point, vec3 u_axis, vec3 v_axis) {
	vec3 tiling = ground_tiling[layer];
	vec2 uv = vec2(dot(point.position, u_axis), dot(point.position, v_axis)) * tiling.xy;
	vec2 per_x = vec2(dot(point.per_x, u_axis), dot(point.per_x, v_axis)) * tiling.xy;
	vec2 per_y = vec2(dot(point.per_y, u_axis), dot(point.per_y, v_axis)) * tiling.xy;
	mat2 enlarge = mat2(vec2(0.171, 0.123), vec2(-0.123, 0.171));
	vec3 albedo = textureGrad(ground_albedo, vec3(uv, tiling.z), per_x, per_y).rgb;
	vec3 enlarged = textureGrad(ground_albedo, vec3(enlarge * uv, tiling.z), enlarge * per_x, enlarge * per_y).rgb;
	vec2 lean = textureGrad(ground_normals, vec3(uv, tiling.z), per_x, per_y).xy * 2.0 - 1.0;
	float variety = tiling.x < MAP_LIKE ? 0.0 : point.variety;
	return Ground(mix(albedo, enlarged, variety), (u_axis * lean.x - v_axis * lean.y) * (1.0 - variety));
}

Ground triplanar_layer(int layer, GroundPoint point) {
	vec3 shares = max(abs(point.normal) - vec3(0.5, 0.42, 0.5), vec3(0.0));
	shares = ground_tiling[layer].x < MAP_LIKE ? vec3(0.0, 1.0, 0.0) : shares * shares;
	shares /= shares.x + shares.y + shares.z;
	Ground sum = Ground(vec3(0.0), vec3(0.0));
	// Most ground needs one plane, so the loop takes the heaviest that is left, until none is.
	while (max(shares.x, max(shares.y, shares.z)) > 0.0) {
		vec3 plane = shares.x >= shares.z ? vec3(1.0, 0.0, 0.0) : vec3(0.0, 0.0, 1.0);
		plane = shares.y >= max(shares.x, shares.z) ? vec3(0.0, 1.0, 0.0) : plane;
		Ground seen = project_layer(layer, point, vec3(1.0 - plane.x, 0.0, plane.x), vec3(0.0, plane.y - 1.0, plane.y));
		sum.albedo += seen.albedo * dot(shares, plane);
		sum.bump += seen.bump * dot(shares, plane);
		shares *= 1.0 - plane;
	}
	return sum;
}

// Where layers meet, the brighter parts of each, which are mostly its higher ones, show first.
Ground blend_layers(Heaviest found, GroundPoint point, float raggedness) {
	Ground sum = Ground(vec3(0.0), vec3(0.0));
	float total = 1e-9;
	for (int rank = 0; rank < 3; rank++) {
		if (found.weights[rank] <= FAINTEST_WEIGHT) {
			break;
		}
		int layer = found.layers[rank];
		Ground seen = triplanar_layer(layer, point);
		float height = seen.albedo.g / max(ground_means[layer].g, 0.02) - 1.0;
		height += raggedness * (float(layer & 1) * 2.0 - 1.0);
		float weight = pow((found.weights[rank] - FAINTEST_WEIGHT) * max(1.0 + 1.5 * height, 0.1), 2.5);
		sum.albedo += seen.albedo * ground_tints[layer] * weight;
		sum.bump += seen.bump * weight;
		total += weight;
	}
	return Ground(sum.albedo / total, sum.bump / total);
}
