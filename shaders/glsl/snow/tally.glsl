// Sums two numbers over a group. Their low and high 16 bits are summed apart, so nothing carries.

shared uint sums[4];

uvec4 in_halves(uvec2 values) {
    return uvec4(values.x & 0xffff, values.x >> 16, values.y & 0xffff, values.y >> 16);
}

void begin_tallies() {
    if (gl_LocalInvocationIndex == 0) sums = uint[](0, 0, 0, 0);
}

// Every thread must call it, and only the first gets the answer.
uvec4 tally(uvec4 halves) {
    barrier();
    for (int word = 0; word < 4; word++) {
        if (halves[word] != 0) atomicAdd(sums[word], halves[word]);
    }
    barrier();
    if (gl_LocalInvocationIndex != 0) return uvec4(0);
    uvec4 total = uvec4(sums[0], sums[1], sums[2], sums[3]);
    begin_tallies();
    return total;
}
