#version 450

layout(location = 0) in float height_m;
layout(location = 0) out float kept;

void main() {
    kept = height_m;
}
