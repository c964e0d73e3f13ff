#include "base/search.h"

#include <string.h>

const void *kp_find_bytes(const void *bytes, size_t size, const void *wanted, size_t length)
{
    return memmem(bytes, size, wanted, length);
}

const void *kp_find_last_byte(const void *bytes, size_t size, char wanted)
{
    return memrchr(bytes, wanted, size);
}
