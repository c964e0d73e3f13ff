#version 450
#include "light.glsl"

layout(binding = 0) uniform sampler2D bricks;
layout(location = 0) in vec2 place;
layout(location = 1) in vec3 normal;
layout(location = 0) out vec4 color;

void main()
{
    color = vec4(texture(bricks, place).rgb * light(normal), 1.0);
}
