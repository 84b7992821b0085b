#version 450
// With no discard, a GPU can reject what this hides by whole tiles.
#include "render/mesh_fragment.glsl"

void main() {
    colour = lit_model(half3(paint.rgb));
}
