#version 450
// Shows the field's triangles, normals or depth in place of its snow.
#include "snow/grid_fragment.glsl"

SHARED uint INSPECT_WIREFRAME = 1;
SHARED uint INSPECT_NORMALS = 2;
SHARED uint INSPECT_DEPTH = 3;

// The depth's colours run from bare ground to 80 cm, with a contour at each 5 cm.
const vec3 DEPTHS[5] = vec3[](vec3(0.03, 0.01, 0.1), vec3(0.03, 0.12, 0.35), vec3(0.02, 0.35, 0.3), vec3(0.4, 0.65, 0.05), vec3(0.95, 0.85, 0.3));
const float M_PER_COLOUR = 0.2, CONTOUR_M = 0.05;

// Returns 0 on a line a pixel wide at each whole value, and 1 off it.
float off_line(float value) {
    return min(abs(fract(value + 0.5) - 0.5) / max(fwidth(value), 1e-6), 1.0);
}

void main() {
    vec4 drawn = texture(surface, map_uv_and_depths.xy);
    vec3 normal = vec3(drawn.y, sqrt(max(1.0 - dot(drawn.yz, drawn.yz), 0.0)), drawn.z);
    vec2 vertex = (map_uv_and_depths.xy * vec2(map.cells_across) - 0.5) / float(map.stride);
    float off_wire = min(min(off_line(vertex.x), off_line(vertex.y)), off_line(vertex.x + vertex.y));
    float place_in_scale = min(drawn.x / M_PER_COLOUR, 3.999);
    vec3 by_depth = mix(DEPTHS[int(place_in_scale)], DEPTHS[int(place_in_scale) + 1], fract(place_in_scale));
    by_depth *= 0.5 + 0.5 * off_line(drawn.x / CONTOUR_M + 0.01);
    vec3 wired = mix(vec3(0.3, 0.9, 1.0), vec3(0.01, 0.02, 0.05), off_wire) * (0.35 + 0.65 * normal.y);
    vec3 by_normal = normal * 0.5 + 0.5;
    colour = vec4(view.inspection == INSPECT_WIREFRAME ? wired : view.inspection == INSPECT_NORMALS ? by_normal * by_normal : by_depth, 1.0);
}
