// The moving things in view. Their shadows are worked out for each pixel, so no map is redrawn for them.

// It is a box or an egg.
struct Blocker {
    vec3 centre;
    uint half_span; // Half of its extent along x and z, as halves.
    uint facing;    // The level direction that it faces, as two signed shares.
    uint half_size; // Its own x and z, as halves.
    float half_height_m;
    uint is_round;
};

layout(binding = 10) restrict readonly buffer Blockers { Blocker blockers[]; };
