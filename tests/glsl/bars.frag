#version 450
layout(binding = 0) uniform Ink { vec4 colour; } ink;
layout(location = 0) out vec4 colour;

void main() {
    colour = ink.colour;
}
