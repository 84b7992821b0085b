#version 450

layout(binding = 1) uniform sampler2D atlas;
layout(location = 0) in vec4 tint;
layout(location = 1) in vec2 uv;
layout(location = 0) out vec4 colour;

void main() {
    // egui mixes in sRGB, and the screen blends in linear light.
    vec4 mixed = tint * textureLod(atlas, max(uv, 0.5 / vec2(textureSize(atlas, 0))), 0.0);
    colour = vec4(pow(mixed.rgb, vec3(2.2)), 1.0 - pow(1.0 - mixed.a, 2.2));
}
