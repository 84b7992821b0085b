// Adding to the list of a later pass.
#include "pixel/work_list.glsl"

layout(binding = 10) restrict buffer LaterWork { uint later_work[]; };

// A bit is never cleared, so a true answer holds whatever other threads do.
bool is_closed(uint item) {
    return (later_work[LIST_HEADER_WORDS + item / 32] >> item % 32 & 1) != 0;
}

// Of all the threads that add one item, only the one that sets its bit lists it.
void add_item(uint item) {
    uint bit = 1u << item % 32;
    if ((atomicOr(later_work[LIST_HEADER_WORDS + item / 32], bit) & bit) != 0) return;
    uint place = atomicAdd(later_work[LENGTH_WORD], 1);
    later_work[later_work[FIRST_ITEM_WORD] + place] = item;
    atomicMax(later_work[GROUPS_X_WORD], min(place + 1, MAX_GROUPS));
    atomicMax(later_work[GROUPS_Y_WORD], place / MAX_GROUPS + 1);
}
