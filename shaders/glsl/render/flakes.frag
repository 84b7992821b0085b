#version 450

layout(location = 0) in vec4 flake_colour;
layout(location = 1) in vec2 from_centre;
layout(location = 0) out vec4 colour;

void main() {
    colour = flake_colour * (1.0 - smoothstep(0.4, 1.2, dot(from_centre, from_centre)));
}
