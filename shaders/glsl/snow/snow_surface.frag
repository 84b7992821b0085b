#version 450
#define MAY_BE_THIN 1
#include "snow/surface_fragment.glsl"
