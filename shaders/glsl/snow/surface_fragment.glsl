// The field's solid snow.
#include "snow/grid_fragment.glsl"

// A print fades out as the last of its rut is filled.
const half FAINTEST_RUT_M = half(0.012);

half print_texel(ivec2 texel) {
    texel = clamp(texel, ivec2(0), map.cells_across * PRINT_TEXELS - 1);
    ivec2 within = texel % PRINT_TEXELS;
    uint prints = skins[cell_index(texel / PRINT_TEXELS, map.cells_across)].prints;
    return half(bitfieldExtract(prints, (within.y * PRINT_TEXELS + within.x) * 2, 2));
}

// Returns the tilt of a print's wall along x and z, and how far down in it the point lies.
half3 print_here() {
    vec2 at = (place.position.xz - map.corner_m) * (PRINT_TEXELS / map.cell_m) - 0.5;
    ivec2 first = ivec2(floor(at));
    half2 along = half2(fract(at));
    half2 north = half2(print_texel(first), print_texel(first + ivec2(1, 0)));
    half2 south = half2(print_texel(first + ivec2(0, 1)), print_texel(first + ivec2(1, 1)));
    half2 middle = mix(north, south, along.y), down = south - north;
    return half3(middle.y - middle.x, mix(down.x, down.y, along.x), mix(middle.x, middle.y, along.x)) / half(3.0);
}

void main() {
    half4 drawn = half4(texture(surface, map_uv_and_depths.xy));
    Grain grain = grain_of(place.position.xz);
    half margin = coverage_margin(coverage_of(drawn), half(coat.z), grain);
#if MAY_BE_THIN
    if (margin < half(0.0)) discard;
#endif

    half upright = sqrt(max(half(1.0) - dot(drawn.yz, drawn.yz), half(0.0))), hollow = drawn.w;
    half2 tilt = drawn.yz;
    if (map.fine_prints != 0 && map_uv_and_depths.w > 0.0) {
        half sharpness = min(half(map_uv_and_depths.w) / FAINTEST_RUT_M, half(1.0));
        half3 print = print_here() * sharpness;
        tilt = tilt * (half(1.0) - sharpness * half(0.2)) + print.xy * half(0.9);
        hollow = max(hollow * (half(1.0) - sharpness * half(0.25)), print.z * half(0.9));
    }
    colour = lit_snow(place, half3(tilt.x, upright, tilt.y), grain, margin, hollow, half(coat.z));
}
