#version 450
#pragma raster(blend)
#include "caps/cap_stage.glsl"
