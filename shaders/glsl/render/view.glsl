// The cameras and lights of a frame.
#ifndef RENDER_VIEW
#define RENDER_VIEW

SHARED uint MAX_VIEWS = 2;
SHARED uint MAX_LAMPS = 16;
// A lamp's shadow map reaches this many times as far out as down. What is less far below the lamp is not in it.
SHARED int LAMP_MAP_TANGENT = 4;
SHARED int LAMP_NEAR_CM = 25;
const float LAMP_NEAR_M = LAMP_NEAR_CM * 0.01;

struct LampLight {
    vec3 position;
    float inverse_reach;
    vec4 colour;
};

layout(binding = 0) uniform ViewBlock {
    mat4 clip_from_world[MAX_VIEWS];
    // Each leads to a depth map's u, v and depth: one along the key light, and one from straight above.
    mat4 shadow_from_world;
    mat4 overhead_from_world;
    // Each map is empty beyond its least and greatest u and v here.
    vec4 shadow_covered;
    vec4 overhead_covered;
    vec3 eye;
    float haze_per_m;
    vec3 to_key;
    float shadow_texel;
    vec3 key_colour;
    float overhead_texel;
    vec3 sky_colour;
    float map_span_m;
    vec3 bounce_colour;
    uint lamp_count;
    vec3 haze_colour;
    float haze_start_m;
    vec4 grain; // Repeats of the noise and of the detail in a metre, the detail's fade in a metre, and sparkle.
    vec3 snow_colour;
    float lamp_texel; // This is 0 unless the first lamp has a shadow map.
    vec3 unused;
    uint inspection;
    LampLight lamps[MAX_LAMPS];
} view;

// A point being lit, as the vertex stage hands it on. It takes three locations.
struct LitPoint {
    vec4 position; // w is the share of it that haze hides.
    vec3 in_shadow_map;
    vec3 in_overhead_map;
};

// The maps are read a little off the surface, so that it does not shade itself.
LitPoint place_at(vec3 position, vec3 normal) {
    vec3 off = normal * view.map_span_m * 1.5;
    float haze = 1.0 - exp2(-view.haze_per_m * max(distance(position, view.eye) - view.haze_start_m, 0.0));
    return LitPoint(
        vec4(position, haze),
        (view.shadow_from_world * vec4(position + off * view.shadow_texel, 1.0)).xyz,
        (view.overhead_from_world * vec4(position + off * view.overhead_texel, 1.0)).xyz);
}

#endif
