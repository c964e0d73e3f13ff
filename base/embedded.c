#include "base/embedded.h"

#include "base/text.h"

const kp_embedded *kp_find_embedded(const char *name)
{
    for (const kp_embedded *file = kp_embedded_files; file->name; file++)
        if (kp_equal(file->name, name))
            return file;
    return NULL;
}
