#version 450
#pragma raster(blend)
#include "firn/scene/vertex.glsl"

const vec3 CORNERS[3] = vec3[](vec3(0.0, 1.6, -1.0), vec3(-1.0, 1.6, 1.0), vec3(1.0, 1.6, 1.0));

void main() {
    place_vertex(CORNERS[gl_VertexIndex], vec3(0.0, 1.0, 0.0));
}
