// What the weather and feet leave on a spot, besides the snow itself.
#ifndef SNOW_SKIN
#define SNOW_SKIN

// Temperatures count in these steps to a degree.
SHARED int PER_DEGREE = 256;
// Frost and slush count up to FULL, and water in µm does too.
SHARED uint FULL = 65535;
// A cell's prints have this many texels each way, of two bits each.
const int PRINT_TEXELS = 4;

struct Skin {
    uint cold;   // The ground's warmth, signed, and above it the frost.
    uint wet;    // Water, and above it the slush.
    uint rut;    // The µm by which tracks have lowered the snow.
    uint prints; // In a rut, these are its texels. Elsewhere they are the µm at the top that were thrown there.
    uint crust;  // The mg/m² at the bottom that have been wet or trodden, and that wind cannot lift.
};

struct Film {
    int warmth;
    uint frost;
    uint water;
    uint slush;
};

uint thrown_um(Skin skin) {
    return skin.rut == 0 ? skin.prints : 0;
}

// Fills a rut by up to this many µm. Its prints go with the last of it.
void fill_rut(inout Skin skin, uint depth) {
    if (skin.rut != 0 && skin.rut <= depth) skin.prints = 0;
    skin.rut -= min(skin.rut, depth);
}

Film film_of(Skin skin) {
    return Film(bitfieldExtract(int(skin.cold), 0, 16), skin.cold >> 16, skin.wet & FULL, skin.wet >> 16);
}

Skin with_film(Skin skin, Film film) {
    return Skin((uint(film.warmth) & FULL) | film.frost << 16, film.water | film.slush << 16, skin.rut, skin.prints, skin.crust);
}

#endif
