#version 450

layout(location = 0) in vec4 wisp_colour;
layout(location = 1) in vec2 from_centre;
layout(location = 0) out vec4 colour;

void main() {
    float inside = max(1.0 - dot(from_centre, from_centre), 0.0);
    colour = wisp_colour * inside * inside;
}
