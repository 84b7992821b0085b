// A list of numbered items, which one pass may add to and a later one works through. `pixel/work_list.rs` begins it.
//
// Its words are an indirect dispatch, its length, the place of its first item, a bit for each number, and the items.
// An item whose bit is set is not added: it is listed already, or is not wanted.
#ifndef PIXEL_WORK_LIST
#define PIXEL_WORK_LIST

// Every device takes this many groups along an axis. A longer list is folded into rows.
SHARED uint MAX_GROUPS = 65535;
SHARED uint LIST_HEADER_WORDS = 5;
const uint GROUPS_X_WORD = 0, GROUPS_Y_WORD = 1, LENGTH_WORD = 3, FIRST_ITEM_WORD = 4;

#endif
