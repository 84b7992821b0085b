#include "pixel/gbuffer.glsl"

layout(binding = 1, rgba16ui) restrict readonly uniform uimage2D gbuffer;

layout(location = 0) flat in vec4 paint;
layout(location = 1) flat in vec4 middle_radius_and_height;
layout(location = 0) out vec4 colour;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy), pixel = view.corner + at & 3;
    const int ORDER[16] = int[](0, 8, 2, 10, 12, 4, 14, 6, 3, 11, 1, 9, 15, 7, 13, 5);
    float radius = middle_radius_and_height.z, share = paint.a;
    if (radius > 0.0) share *= min(2.0 - 2.0 * distance(gl_FragCoord.xy, middle_radius_and_height.xy) / radius, 1.0);
    if (share * 16.0 <= float(ORDER[pixel.y * 4 + pixel.x]) + 0.5 || height_of(imageLoad(gbuffer, at)) > middle_radius_and_height.w) discard;
    colour = vec4(paint.rgb, 1.0);
}
