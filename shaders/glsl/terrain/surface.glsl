// The height of the bare terrain.

layout(binding = 8) restrict readonly buffer TerrainHeights { float terrain_heights[]; };

// This is `monotone_cubic` in `terrain/heightmap.rs`.
float monotone_cubic(vec4 values, float along, bvec2 at_border) {
    float rise = values.z - values.y;
    vec2 beside = mix(values.yw - values.xz, vec2(rise), at_border);
    vec2 tangents = mix(vec2(0.0), 2.0 * beside * rise / (beside + rise), greaterThan(beside * rise, vec2(0.0)));
    return values.y + along * (rise + (1.0 - along) * ((tangents.x - rise) * (1.0 - along) - (tangents.y - rise) * along));
}

// The spot is counted from the first sample.
float terrain_m(vec2 at, vec2 spacing_m, ivec2 across) {
    ivec2 last = across - 1;
    vec2 located = clamp(at / spacing_m, vec2(0.0), vec2(last));
    ivec2 corner = min(ivec2(located), last - 1);
    vec2 along = located - vec2(corner);
    ivec4 columns = clamp(corner.x + ivec4(-1, 0, 1, 2), 0, last.x);
    vec4 rows;
    for (int row = 0; row < 4; row++) {
        ivec4 indices = clamp(corner.y + row - 1, 0, last.y) * across.x + columns;
        vec4 values;
        for (int column = 0; column < 4; column++) values[column] = terrain_heights[indices[column]];
        rows[row] = monotone_cubic(values, along.x, equal(corner.xx, ivec2(0, last.x - 1)));
    }
    return monotone_cubic(rows, along.y, equal(corner.yy, ivec2(0, last.y - 1)));
}
