// What fills the air over a cell, whether solids or their shadow: all up to `top`, but for one gap.
#ifndef SNOW_SPAN
#define SNOW_SPAN

struct Span {
    int top;  // µm
    uint gap; // Its floor and, in the upper half, its ceiling. Each counts steps of GAP_STEP_UM.
};

SHARED int GAP_STEP_UM = 4000;

// Returns the floor and the ceiling, in µm. They are equal if there is no gap.
ivec2 gap_of(Span span) {
    return ivec2(span.gap & 0xffffu, span.gap >> 16) * GAP_STEP_UM;
}

// `snow/scene/cover.rs` packs a gap in the same way.
Span span_of(int top, ivec2 gap) {
    uvec2 steps = uvec2(min(gap / GAP_STEP_UM, 0xffff));
    return Span(top, steps.x < steps.y ? steps.x | steps.y << 16 : 0);
}

// Returns whether a point at `height` is clear of the span, or within `slack` below a top or a floor.
bool is_clear_of(Span span, int height, int slack) {
    ivec2 gap = gap_of(span);
    return height + slack >= span.top || (span.gap != 0 && height + slack >= gap.x && height < gap.y);
}

#endif
