#include "math.glsl"

// Edges are found in 8-bit levels.
const int FACE_CONTRAST = 5, BEND_CONTRAST = 14, STRONG_CONTRAST = 36;

int largest(ivec3 v) { return max(max(v.x, v.y), v.z); }

int difference(uint a, uint b) { return largest(abs(channels(a) - channels(b))); }
