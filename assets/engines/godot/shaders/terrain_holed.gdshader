shader_type spatial;

// Discarding costs the early depth test, so only pages with holes do it.
#define HOLED
#include "terrain.gdshaderinc"
