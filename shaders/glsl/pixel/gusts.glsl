// The gusts of a gale, which sweep through the haze and the streaks alike.
#include "pixel/coverage.glsl"

const float GUST_M_PER_S = 7.0;

// Returns a spot's place along the wind and across it.
vec2 in_wind(vec2 spot) {
    return vec2(dot(spot, view.heading), dot(spot, vec2(-view.heading.y, view.heading.x)));
}

// Returns a share that runs from 0 in a lull to 1 in a gust.
float gust_at(vec2 spot) {
    vec2 at = in_wind(spot) - vec2(view.seconds * GUST_M_PER_S, 0.0);
    return noise_at(at * vec2(0.012, 0.04), 1.0) * 0.7 + noise_at(at * vec2(0.03, 0.22), 1.0) * 0.3;
}
