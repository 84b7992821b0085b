// The moving things in view. Their shadows are worked out for each pixel, so no map is redrawn for them.

struct PackedBlocker {
    uvec4 place; // Its centre, and then half of its extent along x and z, as halves.
    uvec2 shape; // Half of its size and whether it is round, as four halves.
    uint facing; // This is two signed shares.
    uint unused;
};

// It is a box or an egg.
struct Blocker {
    vec3 centre;
    vec3 reach;     // Half of its extent along the world's axes.
    vec3 half_size; // The same along its own.
    vec2 facing;    // The level direction of its z.
    bool is_round;
};

layout(binding = 10) restrict readonly buffer Blockers { PackedBlocker blockers[]; };

Blocker blocker_at(uint index) {
    PackedBlocker packed = blockers[index];
    vec4 shape = vec4(unpackHalf2x16(packed.shape.x), unpackHalf2x16(packed.shape.y));
    vec2 span = unpackHalf2x16(packed.place.w);
    return Blocker(uintBitsToFloat(packed.place.xyz), vec3(span.x, shape.y, span.y), shape.xyz, unpackSnorm2x16(packed.facing), shape.w != 0.0);
}

// Returns whether the line from the origin to `way` meets a box that reaches this far from its centre.
bool meets_box(vec3 centre, vec3 reach, vec3 way) {
    vec3 per_way = 1.0 / (way + 1e-6), middle = centre * per_way, half_way = reach * abs(per_way);
    vec3 enter = middle - half_way, leave = middle + half_way;
    return max(max(enter.x, enter.y), max(enter.z, 0.0)) <= min(min(leave.x, leave.y), min(leave.z, 1.0));
}
