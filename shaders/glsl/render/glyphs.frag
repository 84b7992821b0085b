#version 450

layout(binding = 4) uniform sampler2D atlas;

layout(location = 0) in vec4 ink;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    // It reads a sharper level than usual, since words are read at a slant.
    colour = ink * texture(atlas, uv, -0.6).a;
}
