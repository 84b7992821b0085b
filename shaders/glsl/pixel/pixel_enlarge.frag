#version 450
// Shows each of the picture's pixels, but for its margin, as a square.

layout(binding = 0) uniform sampler2D picture;
layout(push_constant) uniform Push { float per_square; };
layout(location = 0) out vec4 colour;

void main() {
    vec3 srgb = texelFetch(picture, ivec2(gl_FragCoord.xy * per_square) + 1, 0).rgb;
    colour = vec4(mix(srgb / 12.92, pow((srgb + 0.055) / 1.055, vec3(2.4)), step(0.04045, srgb)), 1.0);
}
