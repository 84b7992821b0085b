// What the wind does at a cell, in one word. `snow/scene/wake/` bakes the low three bytes, and `drift.comp` writes the top one.
#ifndef SNOW_WAKE
#define SNOW_WAKE

// The flux that last passed counts this many steps to what the wind could carry over open ground.
const uint FLUX_STEPS = 128;

// Returns the µm by which snow must stand above that of open ground to meet the same wind. It is below 0 where the wind is faster.
int shelter_um(uint wake) {
    return bitfieldExtract(int(wake), 1, 15) * 1000;
}

// Returns whether the shelter lies in front of what makes it.
bool is_windward(uint wake) {
    return (wake & 1) != 0;
}

// Returns the section of the drifts that can lie just upwind, in tenths of a m².
uint upwind_room(uint wake) {
    return wake >> 16 & 255;
}

float flux_share(uint wake) {
    return float(wake >> 24) / FLUX_STEPS;
}

uint with_flux(uint wake, uint steps) {
    return (wake & 0xffffff) | min(steps, 255) << 24;
}

#endif
