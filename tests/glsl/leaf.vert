#version 450
// A level triangle that floats over the snow at each spot.
#include "firn/scene/vertex.glsl"
#include "firn/scene/snow.glsl"

layout(binding = 0) readonly buffer Spots { vec2 spots[]; };
layout(push_constant) uniform Push { float above_m; };

const vec2 CORNERS[3] = vec2[](vec2(0.0, -0.2), vec2(-0.2, 0.2), vec2(0.2, 0.2));

void main() {
    vec2 spot = spots[gl_InstanceIndex], corner = spot + CORNERS[gl_VertexIndex];
    place_vertex(vec3(corner.x, snow_height(spot) + above_m, corner.y), vec3(0.0, 1.0, 0.0));
}
