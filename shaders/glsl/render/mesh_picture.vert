#version 450
#include "render/mesh_stage.glsl"
