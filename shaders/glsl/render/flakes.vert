#version 450
// Falling flakes and drops with no state: each is a function of its number and the time. They fill a box
// that repeats through the world, so a moving camera leaves them where they are.
#extension GL_EXT_multiview : require
#pragma raster(blend, two_sided)
#include "render/light.glsl"

layout(push_constant) uniform Push {
    vec3 box_corner;
    float seconds;
    vec3 box_size;
    float pixels_high;
    vec3 travelled; // How far the slowest flake has travelled.
    float focus_m;  // The distance from the eye to what it looks at.
    vec3 streak;    // How far behind a drop seems to stretch.
    float fluffiness; // This is 1 for snow and 0 for rain.
};

layout(location = 0) out vec4 flake_colour;
layout(location = 1) out vec2 from_centre;

const vec2 CORNERS[4] = vec2[](vec2(-1, -1), vec2(1, -1), vec2(-1, 1), vec2(1, 1));
// A smaller flake would flicker, so it is drawn this big and fainter.
const float MIN_RADIUS_PIXELS = 1.0;

vec4 random(uint number) {
    uvec4 bits = (number + uvec4(1, 7919, 104729, 1299709)) * 0x9e3779b1u;
    bits = (bits ^ (bits >> 15)) * 0x2c1b3c6du;
    bits = (bits ^ (bits >> 13)) * 0x297a2d39u;
    return vec4(bits >> 8) / 16777216.0;
}

void main() {
    vec4 rng = random(gl_VertexIndex / 4);
    float speed = mix(1.0, 1.6, rng.w), swing = seconds * speed + rng.x * 400.0;
    vec3 flutter = vec3(sin(swing), 0.0, cos(swing * 0.8)) * 0.22 * fluffiness * fluffiness;
    vec3 within = fract(rng.xyz + (travelled * speed + flutter - box_corner) / box_size);
    vec3 position = box_corner + within * box_size;

    LitPoint place = place_at(position, vec3(0.0));
    vec3 from_walls = min(within, 1.0 - within);
    float opacity = min(min(from_walls.x, from_walls.z) * 10.0, 1.0) * min((1.0 - within.y) * 6.0, 1.0);
    opacity *= textureLod(overhead_map, place.in_overhead_map, 0.0);

    // One that brushes the lens would blot out the view.
    opacity *= smoothstep(0.1, 0.4, distance(position, view.eye) / focus_m);

    mat4 clip_from_world = view.clip_from_world[gl_ViewIndex];
    vec4 clip = clip_from_world * vec4(position, 1.0);
    mat4 rows = transpose(clip_from_world);
    vec2 clip_per_m = vec2(length(rows[0].xyz), length(rows[1].xyz));
    float radius_m = mix(0.010, 0.022, rng.w * rng.w) * mix(0.45, 1.0, fluffiness);
    // They are drawn larger than life for a far camera.
    radius_m *= clamp(focus_m / 10.0, 0.3, 1.0);
    float drawn_m = max(radius_m, MIN_RADIUS_PIXELS * 2.0 * clip.w / (clip_per_m.y * pixels_high));

    // A flake tumbles, so it takes light from every side.
    half3 light = half3(view.sky_colour + view.key_colour) * half(1.5) + lamplight(position, half3(0.0), half(100.0));
    flake_colour = on_screen(SNOW_WHITE * light, place) * (mix(0.55, 1.0, fluffiness) * opacity * pow(radius_m / drawn_m, 1.5));
    from_centre = CORNERS[gl_VertexIndex % 4];
    vec4 tail = clip_from_world * vec4(streak, 0.0);
    vec2 seen = (tail.xy - clip.xy / clip.w * tail.w) / clip_per_m, along = normalize(seen + vec2(0.0, 1e-6));
    vec2 corner_m = vec2(along.y, -along.x) * from_centre.x * drawn_m + along * from_centre.y * (drawn_m + length(seen));
    gl_Position = clip + vec4(corner_m * clip_per_m * step(0.01, opacity), 0.0, 0.0);
}
