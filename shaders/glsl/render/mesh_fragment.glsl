// What a fragment of a model is given, and its lit colour.
#include "render/surface_light.glsl"

layout(location = 0) in LitPoint place;
layout(location = 3) in vec3 world_normal;
layout(location = 4) in vec4 paint;
layout(location = 5) in vec3 uv_alpha;
layout(location = 0) out vec4 colour;

vec4 lit_model(half3 albedo) {
    return on_screen(albedo * (light_on(place, normalize(half3(world_normal)), half(0.0), sky_seen(place), half(0.0)) + half(paint.a)), place);
}
