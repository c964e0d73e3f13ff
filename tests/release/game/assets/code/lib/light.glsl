#include "unscanned.glsl"
