#version 450
const float LIFT_M = 0.0;
#define MAY_BE_EMPTY 0
#include "snow/grid_stage.glsl"
