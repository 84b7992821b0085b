#version 450
#include "snow/grid_fragment.glsl"

void main() {
    half coverage = coverage_of(half4(texture(surface, map_uv_and_depths.xy)));
    Grain grain = grain_of(place.position.xz);
    colour = lit_film(place, half3(0.0, 1.0, 0.0), grain, coverage, half3(coat.xyz));
}
