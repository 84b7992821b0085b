// How far a pixel's ray reaches among the patches, which says which pixels a patch can change.

// The static layer is drawn afresh by squares of this many pixels.
SHARED int SQUARE_PIXELS = 16;
// The ray is tried at multiples of this height, which takes it under a cell along the ground.
SHARED int STEP_MM = 50;
const float STEP_M = STEP_MM / 1000.0;
// Paint and paving may lie this far above the ground that the snow knows.
const float SKIN_M = 0.025;
// A print's near lip is lighter, for this far along the ground.
const float PRINT_LIP_PIXELS = 2.0;
