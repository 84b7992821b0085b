// `half` is real 16-bit arithmetic in one build of a shader and 32-bit in the other.
// It is for what is derived and drawn. State, world positions and running sums never use it.
#ifndef FIRN_PRECISION
#define FIRN_PRECISION

#ifdef FIRN_HALF
#extension GL_EXT_shader_explicit_arithmetic_types_float16 : require
#define half float16_t
#define half2 f16vec2
#define half3 f16vec3
#define half4 f16vec4
#else
#define half float
#define half2 vec2
#define half3 vec3
#define half4 vec4
#endif

#endif
