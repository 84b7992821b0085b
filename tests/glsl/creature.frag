#version 450
#include "firn/scene/fragment.glsl"
#include "firn/scene/snow.glsl"

layout(location = 0) in vec3 fur;
layout(location = 0) out vec4 colour;

void main() {
    // Snow clings to the fur near its surface.
    float above_m = world_position().y - snow_height(world_position().xz);
    colour = shaded(mix(vec3(0.9), fur, smoothstep(0.0, 0.15, above_m)));
}
