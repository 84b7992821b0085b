// What a tile's lamps do to one of its pixels.

// This keeps a divisor from being zero.
const float TINY = 1e-3;

// A reflection's rings end at these shares of its size. On damp ground it breaks into stripes beyond the last.
const float STREAK_CORE = 0.3, STREAK_MIDDLE = 0.65, STREAK_BREAKS = 0.4;
const float HALO_CORE = 0.62;

// Surfaces take these shares of a lamp's light. Snow takes more for each metre that the lamp is above it.
const float LEVEL_GAIN = 0.9, SNOW_GAIN_PER_M = 0.8, WALL_GAIN = 0.2, WALL_FACING_GAIN = 0.3, SHADOW_GAIN = 0.15;
// The light fades this fast as a face turns away, and is at this share when it grazes.
const float TERMINATOR_SLOPE = 6.0, GRAZING_GAIN = 0.3;
// Fainter light is not tested for shadow.
const float MIN_SHADOWED_GAIN = 0.01;
// The shadow maps are read this far off the surface.
const float LAMP_BIAS_M = 0.08;

// The hue and the direction are those of the strongest lamp.
struct Lamplight {
    float sum;
    uint hue;
    vec3 from;
};

struct Glare {
    int ring;
    uint hue;
};

bool is_shadowed(PixelLamp lamp, GBufferTexel seen, vec3 position) {
    if (lamp.slot >= 0 && is_in_lamp_shadow(lamp, position + seen.normal * LAMP_BIAS_M)) return true;
    // A wall would lie under the horizon that it makes itself.
    bool has_horizon = lamp.horizon >= 0 && seen.normal.y > WALL_NORMAL_Y && seen.thing < FIRST_MOVER;
    return has_horizon && is_below_horizon(lamp, position + vec3(0.0, LAMP_BIAS_M * 0.5, 0.0));
}

// `blocked` has a bit for each of the tile's lamps that a moving thing hides.
Lamplight lamplight(Lists lists, GBufferTexel seen, vec3 position, uint blocked) {
    Lamplight light = Lamplight(0.0, 0, vec3(0.0));
    float strongest = 0.0, level = max(seen.normal.y, float(seen.thing >= FIRST_MOVER));
    uint place = 0;
    if (length_of(lists, LAMPS) == 0) return light;
    do {
        PixelLamp lamp = lamp_at(entry_of(lists, LAMPS, place));
        vec3 to_lamp = lamp.position - position;
        float facing = dot(seen.normal, to_lamp) * inversesqrt(dot(to_lamp, to_lamp));
        float on_snow = clamp(to_lamp.y * SNOW_GAIN_PER_M, 0.0, LEVEL_GAIN);
        float on_solid = clamp(facing * TERMINATOR_SLOPE + GRAZING_GAIN, 0.0, 1.0) * mix(WALL_GAIN + WALL_FACING_GAIN * facing, LEVEL_GAIN, level);
        float gain = light_from(lamp, position) * (seen.kind == SNOW ? on_snow : on_solid);
        if (gain > MIN_SHADOWED_GAIN && ((blocked >> place & 1) != 0 || is_shadowed(lamp, seen, position))) gain *= SHADOW_GAIN;
        light.sum += gain;
        if (gain > strongest) {
            strongest = gain;
            light.hue = lamp.hue;
            light.from = to_lamp;
        }
    } while (++place < length_of(lists, LAMPS));
    return light;
}

// Returns the brightest ring of a halo or a reflection. A bulb's image in wet ground lies as far below that as the
// bulb is above. Damp ground draws it out into a streak.
Glare glare_at(Lists lists, GBufferTexel seen, ivec2 pixel) {
    Glare glare = Glare(0, 0);
    float ripple = float(scrambled(uvec2(pixel.y, RIPPLE_SEED)) & RIPPLE_PIXELS) - float(RIPPLE_PIXELS) / 2.0;
    float mirroring = 2.0 * COSINE * view.pixels_per_m, scale = STREAK_PIXELS_PER_M / view.pixels_per_m;
    vec2 per_streak = seen.kind == PUDDLE ? 1.0 / PUDDLE_STREAK : 1.0 / DAMP_STREAK;
    float widest = seen.kind == DAMP && (pixel.y & 1) != 0 ? STREAK_BREAKS : seen.kind == DAMP || seen.kind == PUDDLE ? 1.0 : -1.0;
    uint place = 0;
    if (length_of(lists, GLARES) == 0) return glare;
    do {
        uint entry = entry_of(lists, GLARES, place);
        PixelLamp lamp = lamp_at(entry & ~HAS_HALO);
        vec2 from_bulb = vec2(pixel) + 0.5 - pixel_of(lamp.position);
        vec2 from_image = (from_bulb - vec2(0.0, (lamp.position.y - seen.height_m) * mirroring)) * scale + vec2(ripple, 0.0);
        float away = length(from_image * per_streak) * inversesqrt(min(lamp.strength, 1.0) + TINY);
        int ring = away > widest ? 0 : away > STREAK_MIDDLE ? 1 : away > STREAK_CORE ? 2 : 3;
        float in_halo = length(from_bulb) / max(lamp.halo, TINY);
        if (in_halo < 1.0 && (entry & HAS_HALO) != 0) ring = in_halo < HALO_CORE ? 2 : 1 - (pixel.x + pixel.y & 1);
        if (ring > glare.ring) glare = Glare(ring, lamp.hue);
    } while (++place < length_of(lists, GLARES));
    return glare;
}
