#include "base/own_file.h"

#include "base/files.h"

#include <string.h>

bool kp_may_replace(const char *path, const char *mark)
{
    if (kp_look(path, NULL) == KP_ABSENT)
        return true;
    char start[16384] = {0};
    size_t size = 0;
    kp_diag ignored = {0};
    kp_input input;
    bool was_read = kp_input_open(&input, path, &ignored) &&
                    kp_input_read(&input, start, sizeof start - 1, &size, &ignored);
    kp_input_close(&input);
    kp_diag_free(&ignored);
    return was_read && (size == 0 || strstr(start, mark));
}

bool kp_refuse_to_replace(kp_diag *diag, const char *path, const char *cure)
{
    kp_fail(diag, KP_IN(path), "keapack did not write this file, so it will not replace it");
    return kp_cure(diag, "%s", cure);
}
