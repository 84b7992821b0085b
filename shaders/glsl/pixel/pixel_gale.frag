#version 450
#include "pixel/sprite_fragment.glsl"
