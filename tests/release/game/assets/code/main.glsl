#include "light.glsl"
