// A pixel-art model's vertices.

struct PixelVertex {
    float x;
    float y;
    float z;
    uint look;   // The normal's x and z, and above them the colour.
    uint traits; // Four bits of finish and glow, two of u and v, and above them its thing's number.
};

layout(binding = 5) restrict readonly buffer Vertices { PixelVertex vertices[]; };

vec3 position_of(PixelVertex vertex) {
    return vec3(vertex.x, vertex.y, vertex.z);
}
