#version 450
#include "caps/cap_stage.glsl"
