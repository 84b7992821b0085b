// A cell's shares of the weather. `snow/scene/share.rs` bakes them.
struct Exposure {
    uint snow;  // In calm air and, above it, in a gale. Each counts up to ONE.
    uint water; // A byte each: the open sky, rain in a gale, pool, and centimetres to an edge.
};
