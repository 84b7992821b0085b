// The pixel-art camera. Pixels are numbered over the whole world, and all that is worked out for one
// depends on that number and never on where the camera is, so a pan is an exact shift.
// Do not branch on `view` alone: Mesa 22.3's lavapipe may then compile the shader at each use, and leak each copy.
// It also runs both sides of every branch, and a loop's body once more than a test at the top allows. So the dear loops
// test at the bottom, and passes over the whole picture have no early return, after which each uniform is slow to read.
#ifndef PIXEL_VIEW
#define PIXEL_VIEW

// Lights are listed for squares of this many pixels.
SHARED int BIN_PIXELS = 32;
// Heights are kept from this far below y = 0, in 256ths of a metre. They serve as depth too.
SHARED int DEEPEST_M = 4;
// The sine and the cosine of the camera's pitch.
const float SINE = 0.5, COSINE = 0.8660254;

layout(binding = 0) uniform PixelView {
    vec3 right;
    float pixels_per_m;
    vec3 ahead; // The level direction in which the camera looks.
    float lights_on;
    vec3 to_sun;
    float sun_texels_per_m; // This is 0 if the sun casts no shadow.
    vec3 sun_right;
    uint overlay;
    vec3 sun_up;
    float cell_m;
    ivec2 corner; // The picture's first pixel.
    ivec2 size;
    ivec2 sun_corner;
    ivec2 first_bin;
    ivec2 first_tile; // The first tile of the window of snow.
    int tiles_wide;
    int bins_wide;
    vec4 opening; // Its middle and radius in pixels, and how far ahead it reaches.
    float opening_floor_m;
    float haze; // This is 1 in a whiteout.
    float seconds;
    float noise_per_m;
    vec2 heading;  // The way that the wind last moved snow.
    vec2 viewer_m; // The haze thickens away from this spot.
    float open_depth_m;
    float gale; // This runs from 0, when no snow is driven through the air, to 1.
    float sastrugi; // This runs from 0 to 1 as wind carves the open snow.
    float unused;
} view;

vec2 pixel_of(vec3 position) {
    return vec2(dot(position, view.right), -dot(position, view.ahead) * SINE - position.y * COSINE) * view.pixels_per_m;
}

vec3 position_of(ivec2 pixel, float height_m) {
    vec2 across_m = (vec2(pixel) + 0.5) / view.pixels_per_m;
    return view.right * across_m.x - view.ahead * ((across_m.y + height_m * COSINE) / SINE) + vec3(0.0, height_m, 0.0);
}

// Returns whether it stands before the one whom the opening shows.
bool is_before_opening(vec3 position) {
    return position.y >= view.opening_floor_m && dot(position, view.ahead) <= view.opening.w;
}

// Returns how many pixels outside the opening's edge a pixel lies.
float beyond_opening(vec2 pixel) {
    return length((pixel - view.opening.xy) * vec2(1.0, 1.3)) - view.opening.z;
}

// Returns whether it is cut away to show what is behind it.
bool is_in_opening(vec3 position) {
    return is_before_opening(position) && beyond_opening(floor(pixel_of(position))) < 0.0;
}

// Returns where a pixel or texel of the whole world lies in an image that holds a moving part of it.
ivec2 wrapped(ivec2 number, ivec2 size) {
    return ivec2(uvec2(number + size * (0x1000000 / size)) % uvec2(size));
}

uint scrambled(uvec2 seed) {
    uint bits = seed.x * 0x9e3779b1u ^ seed.y * 0x85ebca6bu;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    bits = (bits ^ bits >> 13) * 0x297a2d39u;
    return bits ^ bits >> 16;
}

#endif
