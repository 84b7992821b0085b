// The lines that part one shape from another. Only the nearer side of an edge is marked, so they are one pixel wide.

// A drop is outlined if it is deeper than these: within one thing or from snow, and between two things.
const float FOLD_M = 0.3, EDGE_M = 0.09;
// A neighbour may stand this much higher at a wall's lip, at its foot, and under a cap.
const float LIP_M = 0.01, FOOT_M = 0.12, UNDER_CAP_M = 0.3;
const float MIN_TOWARD_EYE = 0.15;

bool is_wall(uvec4 packed) {
    return normal_of(packed.y).y < WALL_NORMAL_Y && kind_of(packed) != SNOW;
}

// Returns the steps along its ramp that its neighbours add to a pixel.
int outline(GBufferTexel seen, uvec4 above, uvec4 left, uvec4 right, uvec4 below) {
    float toward_eye = max(seen.normal.y * SINE - dot(seen.normal, view.ahead) * COSINE, MIN_TOWARD_EYE);
    // This is how far the surface itself rises from one pixel to the next, rightward and downward.
    vec2 rise = vec2(-dot(seen.normal, view.right) * SINE, dot(seen.normal, view.ahead)) / (toward_eye * view.pixels_per_m);
    vec4 heights_m = vec4(height_of(above), height_of(left), height_of(right), height_of(below));
    vec4 drops_m = seen.height_m + min(vec4(-rise.y, -rise.x, rise.x, rise.y), 0.0) - heights_m;
    bool is_snow = seen.kind == SNOW;
    bvec4 is_same = equal(uvec4(thing_of(above), thing_of(left), thing_of(right), thing_of(below)), uvec4(seen.thing));
    bvec4 is_edge = greaterThan(drops_m, mix(vec4(is_snow ? FOLD_M : EDGE_M), vec4(FOLD_M), is_same));

    // The lip above a wall catches the light. Its foot is dim, and so is the line under a cap.
    bool is_floor = seen.normal.y > FLOOR_NORMAL_Y;
    bool is_lip = all(bvec4(is_floor, is_wall(below), drops_m.w > -LIP_M, !is_snow));
    bool is_foot = all(bvec4(is_floor, is_wall(above), drops_m.x < 0.0, drops_m.x > -FOOT_M));
    bool is_under_cap = all(bvec4(seen.normal.y < WALL_NORMAL_Y, !is_snow, kind_of(above) == SNOW, drops_m.x > -UNDER_CAP_M));
    int steps = any(is_edge) ? (is_snow || is_edge.x ? -1 : -2) : is_lip ? 1 : -int(is_foot || is_under_cap);
    return seen.kind == ICE ? 0 : steps;
}
