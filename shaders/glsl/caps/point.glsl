// The points of the caps and the plastered walls, and the snow on each.
#include "snow/field.glsl"
#include "snow/skin.glsl"

SHARED uint ON_WALL = 1;
SHARED uint ON_GLASS = 2;
SHARED uint ON_HEATED = 4;
SHARED uint ON_EAVE = 8;      // Icicles can hang here.
SHARED uint ON_SLIPPERY = 16; // Its snow slides off in a thaw.
// From this bit up, the traits hold the point's place among the bands of air.
SHARED uint BAND_BIT = 16;
SHARED uint CAP_POINTS_PER_GROUP = 64;
// Each point is drawn as three vertices: the foot of the lip, its bulge, and the top.
SHARED uint RINGS = 3;

struct CapPoint {
    vec3 position;
    uint cell;      // This counts from its page's corner, in 16 signed bits each way.
    vec3 normal;
    float inset_m;  // The most that the top draws back from an open edge.
    vec2 outward;   // This points out over that edge, and is 0 elsewhere.
    ivec2 facing;   // The normal's x and z, up to ONE.
    int height;     // µm above the terrain
    uint limit;     // µm
    uint share;
    uint traits;
};

struct CapSnow {
    Cell cell;
    Skin skin;
    uint icicle;  // µm
    uint cornice; // The µm by which its lip reaches out over the edge.
};
