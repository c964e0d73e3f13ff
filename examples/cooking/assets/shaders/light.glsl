float light(vec3 normal)
{
    float facing = max(normalize(normal).z, 0.0);
#ifdef MOBILE
    return facing;
#else
    return facing + pow(facing, 32.0);
#endif
}
