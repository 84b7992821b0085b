#version 450
// A snowfield at night, with one large flake that turns ahead of the player while the game loads.

layout(push_constant) uniform Push { float seconds; };
layout(location = 0) in vec3 eye;
layout(location = 1) in vec3 ray;
layout(location = 0) out vec4 colour;

const vec3 ZENITH = vec3(0.003, 0.006, 0.025), HORIZON = vec3(0.025, 0.045, 0.11), SNOW = vec3(0.1, 0.14, 0.26);
const vec3 FLAKE = vec3(0.0, 1.4, -2.5);
const float FLAKE_M = 0.3, SIXTH = 1.0471976;

float distance_to_line(vec2 point, vec2 from, vec2 to) {
    vec2 way = to - from;
    return distance(point, from + way * clamp(dot(point - from, way) / dot(way, way), 0.0, 1.0));
}

// Returns the distance to a flake of radius 1. All twelve of its half-arms are folded onto one.
float distance_to_flake(vec2 point) {
    float angle = abs(mod(atan(point.y, point.x) + seconds * 0.5, SIXTH) - SIXTH / 2.0);
    point = length(point) * vec2(cos(angle), sin(angle));
    float arm = distance_to_line(point, vec2(0.0), vec2(1.0, 0.0));
    float inner = distance_to_line(point, vec2(0.4, 0.0), vec2(0.58, 0.24));
    float outer = distance_to_line(point, vec2(0.7, 0.0), vec2(0.83, 0.17));
    return min(arm, min(inner, outer));
}

void main() {
    vec3 way = normalize(ray);
    vec3 seen = mix(HORIZON, ZENITH, sqrt(max(way.y, 0.0)));
    if (way.y < 0.0) {
        float away_m = max(eye.y, 0.3) / max(-way.y, 1e-3);
        vec2 ground = eye.xz + way.xz * away_m;
        float ripples = sin(ground.x * 2.1 + sin(ground.y * 1.3) * 1.7) * sin(ground.y * 2.9 + sin(ground.x * 0.7));
        seen = mix(HORIZON, SNOW * (1.0 + ripples * 0.16), exp(-away_m * 0.12));
    }
    float to_flake_m = (FLAKE.z - eye.z) / min(way.z, -1e-3);
    float edge = distance_to_flake((eye.xy + way.xy * to_flake_m - FLAKE.xy) / FLAKE_M + 1e-5);
    float light = 1.0 - smoothstep(0.025, 0.045, edge) + 0.1 * exp(-edge * 6.0);
    colour = vec4(seen + vec3(0.55, 0.68, 0.9) * light * float(way.z < 0.0 && to_flake_m > 0.0), 1.0);
}
