#version 450
#include "firn/scene/fragment.glsl"

layout(push_constant) uniform Push { float opacity; };
layout(location = 0) out vec4 colour;

void main() {
    colour = tone_mapped(vec3(0.0, 0.0, key_light_seen())) * opacity;
}
