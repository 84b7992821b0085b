#version 450
layout(location = 0) out vec4 colour;

void main() {
    colour = vec4(0.8, 0.85, 0.9, 1.0);
}
