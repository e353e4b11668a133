shader_type spatial;

#include "object.gdshaderinc"
