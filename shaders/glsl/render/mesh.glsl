// A model's vertices and the places where it stands.

struct MeshVertex {
    vec3 position;
    float u;
    vec3 normal;
    float v;
    vec3 colour;
    uint glow_alpha; // The glow and the alpha, as two 16-bit floats.
};

layout(binding = 5) restrict readonly buffer Vertices { MeshVertex vertices[]; };
layout(binding = 6) restrict readonly buffer Instances { mat4 world_from_model[]; };
