#version 450
#pragma raster(blend)
// The film is lifted clear of the ground, so that the two do not flicker.
const float LIFT_M = 0.004;
#define FILM
#define MAY_BE_EMPTY 1
#include "snow/grid_stage.glsl"
