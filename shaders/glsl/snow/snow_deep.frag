#version 450
// Snow that hides all of its ground. With no discard, a GPU can reject what lies under it by whole tiles.
#define MAY_BE_THIN 0
#include "snow/surface_fragment.glsl"
