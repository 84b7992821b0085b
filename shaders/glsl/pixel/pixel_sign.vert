#version 450
// Each six vertices are one letter. It stands upright on whole pixels, so it can be read at any angle of its wall.
#pragma raster(two_sided)
#include "pixel/view.glsl"

struct PixelLetter {
    vec3 middle; // The middle of its sign.
    float width_m;
    vec2 facing;
    uint glyph;  // Five rows of three dots, and above them the ink.
    uint place;  // Its place in the text, and above it the text's length.
};

layout(binding = 5) restrict readonly buffer Letters { PixelLetter letters[]; };
layout(push_constant) uniform Push { mat4 clip_from_world; };

layout(location = 0) out vec2 in_letter; // This counts pixels.
layout(location = 1) out vec3 position;
layout(location = 2) flat out uvec2 glyph_and_dot;

const vec2 CORNERS[6] = vec2[](vec2(0, 0), vec2(1, 0), vec2(0, 1), vec2(0, 1), vec2(1, 0), vec2(1, 1));
// Letters are drawn this far before their wall. A wall that is nearer to edge-on than this shows none.
const float BEFORE_M = 0.7, MIN_FACING = 0.12;
// A dot is this tall if there is room, and otherwise half as tall. A line of text climbs no more steeply than this.
const float DOT_M = 0.1, STEEPEST = 0.8;

void main() {
    PixelLetter letter = letters[gl_VertexIndex / 6];
    vec2 along = vec2(letter.facing.y, -letter.facing.x);
    float count = float(letter.place >> 16), facing = -dot(letter.facing, view.ahead.xz);
    float large = max(round(DOT_M * view.pixels_per_m), 1.0), small = max(floor(large / 2.0), 1.0);
    float dot_pixels = count * 4.0 * large <= letter.width_m * max(facing, 0.6) * view.pixels_per_m + large * 3.0 ? large : small;
    float rightward = (float(letter.place & 0xffff) - (count - 1.0) / 2.0) * 4.0 * dot_pixels;
    float slope = clamp(-dot(along, view.ahead.xz) * SINE / max(facing, MIN_FACING), -STEEPEST, STEEPEST);
    vec2 corner = floor(pixel_of(letter.middle) + vec2(rightward, 0.0) - vec2(1.5, 2.5) * dot_pixels + 0.5);
    corner.y += floor(rightward * slope + 0.5);

    float along_m = clamp(rightward / (view.pixels_per_m * max(facing, MIN_FACING)), -letter.width_m / 2.0, letter.width_m / 2.0);
    float distance_m = dot(letter.middle.xz + along * along_m, view.ahead.xz) - BEFORE_M;
    // One more pixel each way is for its shadow.
    in_letter = CORNERS[gl_VertexIndex % 6] * (vec2(3.0, 5.0) * dot_pixels + 1.0) * float(facing > MIN_FACING);
    vec2 across_m = (corner + in_letter) / view.pixels_per_m;
    position = view.right * across_m.x + view.ahead * distance_m - vec3(0.0, (across_m.y + distance_m * SINE) / COSINE, 0.0);
    glyph_and_dot = uvec2(letter.glyph, dot_pixels);
    gl_Position = clip_from_world * vec4(position, 1.0);
}
