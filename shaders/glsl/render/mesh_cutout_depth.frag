#version 450
// The depth of a surface that has holes, which let the light through.

layout(binding = 4) uniform sampler2D base_colour;
layout(push_constant) uniform Push { float cutoff; };

layout(location = 0) in vec3 uv_alpha;

void main() {
    if (texture(base_colour, uv_alpha.xy).a * uv_alpha.z < cutoff) discard;
}
