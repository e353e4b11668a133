// Placed objects.

render_mode cull_disabled, specular_disabled;

#include "mesh.gdshaderinc"

void vertex() {
	world_normal = normalize(transpose(inverse(mat3(MODEL_MATRIX))) * NORMAL);
}
