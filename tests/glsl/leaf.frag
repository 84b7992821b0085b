#version 450
#include "firn/scene/fragment.glsl"

layout(location = 0) out vec4 colour;

void main() {
    colour = shaded(vec3(1.0, 0.0, 0.0));
}
