// What a pixel-art face is made of, and how a copy of its model is drawn.

// `geometry::Finish`, in order.
const uint PLAIN = 0, BRICK = 1, SLABS = 2, PANE = 3, DYED = 4, TRIMMED = 5, COAT = 6, WINDSCREEN = 7;
SHARED uint GLOWS = 8;

SHARED uint LIT = 1;
// It shows, in every other pixel, through what stands before it.
SHARED uint GHOST = 2;
