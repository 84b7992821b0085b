// The field's solid snow.
#include "snow/grid_fragment.glsl"

// A print fades out as the last of its rut is filled.
const half FAINTEST_RUT_M = half(0.012);

half print_texel(ivec2 texel) {
    texel = clamp(texel, ivec2(0), map.cells_across * PRINT_TEXELS - 1);
    ivec2 within = texel % PRINT_TEXELS;
    uint index = cell_index(texel / PRINT_TEXELS, map.cells_across), prints = skins[index].rut != 0 ? skins[index].prints : 0;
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

// The map's normals round a lip over three cells. Where the snow is steep, the triangle's own slope keeps it crisp.
half3 crisp_normal(half2 tilt) {
    half smooth_upright = sqrt(max(half(1.0) - dot(tilt, tilt), half(0.0)));
    half own = half(abs(normalize(cross(dFdx(place.position.xyz), dFdy(place.position.xyz))).y));
    half upright = mix(smooth_upright, own, smoothstep(half(0.8), half(0.6), smooth_upright) * half(0.85));
    tilt *= sqrt((half(1.001) - upright * upright) / max(dot(tilt, tilt), half(1e-3)));
    return half3(tilt.x, upright, tilt.y);
}

void main() {
    half4 drawn = half4(texture(surface, map_uv_and_depths.xy));
    half3 normal = crisp_normal(drawn.yz);
    bool is_wall = normal.y < half(0.6);
    Grain grain = grain_of(place.position.xz, abs(normal.x) > abs(normal.z) ? place.position.zy : place.position.xy, is_wall);
#if MAY_BE_THIN
    // The foot of a wall is a clean line, however thin the snow is there.
    half margin = coverage_margin(coverage_of(drawn), half(coat.z), grain) + max(half(0.9) - normal.y, half(0.0)) * half(2.0);
    if (margin < half(0.0)) discard;
#else
    half margin = half(1.0);
#endif

    half hollow = max(drawn.w, half(coat.x) * half(0.95));
    if (map.fine_prints != 0 && map_uv_and_depths.w > 0.0) {
        half sharpness = min(half(map_uv_and_depths.w) / FAINTEST_RUT_M, half(1.0));
        half3 print = print_here() * sharpness;
        normal.xz = normal.xz * (half(1.0) - sharpness * half(0.2)) + print.xy * half(0.9);
        hollow = max(hollow * (half(1.0) - sharpness * half(0.25)), print.z * half(0.9));
    }
    Condition snow = Condition(hollow, half(coat.z), half(coat.w), half(coat.y), max(half(-coat.x), half(0.0)));
    colour = lit_snow(place, normal, grain, margin, snow);
}
