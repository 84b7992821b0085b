// A cell's shares of the weather. `snow/scene/share.rs` bakes them.
struct Exposure {
    uint snow;  // The low half is for calm air, and the high half for a gale. Each counts up to ONE.
    uint water; // A byte each: the open sky, rain in a gale, pool, and centimetres to an edge.
};
