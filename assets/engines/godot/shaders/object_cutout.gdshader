shader_type spatial;

#define IS_DISCARDED texel.a < 0.5
#include "object.gdshaderinc"
