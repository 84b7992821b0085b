// The air at each height of a terrain. It needs `snow/weathering.glsl`.

// The bands are evenly spaced, from the terrain's lowest point to its highest.
SHARED uint BANDS = 8;
SHARED uint BAND_STEPS = 8192;

layout(binding = 9) uniform AirBands { Air at[BANDS]; } bands;

uint between_bands(uint low, uint high, uint share) {
    return low < high ? low + part_of(high - low, share) : low - part_of(low - high, share);
}

int between_bands(int low, int high, uint share) {
    return low < high ? low + int(part_of(high - low, share)) : low - int(part_of(low - high, share));
}

// `position` counts BAND_STEPS to a band.
Air air_at(uint position) {
    uint band = min(position / BAND_STEPS, BANDS - 2), share = (position - band * BAND_STEPS) * (ONE / BAND_STEPS);
    Air low = bands.at[band], high = bands.at[band + 1];
    return Air(
        between_bands(low.snow, high.snow, share),
        between_bands(low.sleet, high.sleet, share),
        between_bands(low.rain, high.rain, share),
        between_bands(low.melt_sunlit, high.melt_sunlit, share),
        between_bands(low.melt_shaded, high.melt_shaded, share),
        between_bands(low.densest, high.densest, share),
        between_bands(low.warmth_set, high.warmth_set, share),
        between_bands(low.warmth_goal, high.warmth_goal, share),
        between_bands(low.chillable, high.chillable, share),
        between_bands(low.chill_left, high.chill_left, share),
        between_bands(low.runoff, high.runoff, share),
        between_bands(low.refreeze, high.refreeze, share));
}
