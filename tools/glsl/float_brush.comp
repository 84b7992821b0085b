#version 450
// The benchmark's other sides: one stroke, applied the usual way to the texels of a float map from a corner on.

layout(local_size_x = 8, local_size_y = 8) in;

layout(binding = 0, r32f) restrict uniform image2D depth;
layout(push_constant) uniform Push {
    ivec2 size;
    ivec2 corner;
    vec2 centre;
    float radius;
    float amount_m;
};

void main() {
    ivec2 texel = corner + ivec2(gl_GlobalInvocationID.xy);
    if (any(greaterThanEqual(texel, size))) return;
    float falloff = 1.0 - smoothstep(0.0, 1.0, distance(vec2(texel) + 0.5, centre) / radius);
    imageStore(depth, texel, vec4(max(imageLoad(depth, texel).x + amount_m * falloff, 0.0)));
}
