/* What one pack needs from the others in its stack. */
#pragma once

#include "packager/read/reader.h"

/* Fails where a game could not have mounted the reader's files, for want of an asset. */
bool kp_check_stack(const kp_reader *reader, kp_diag *diag);

/* An add-on that has been shipped, seen without its base. */
typedef struct kp_addon {
    kp_reader reader; /* with its parts */
    kp_stacking stacking;
    kp_guids taken; /* what it needs and does not hold; sorted */
} kp_addon;

/* Fails on any other kind of pack. Close it whatever the result. */
bool kp_open_addon(kp_addon *addon, const char *path, kp_diag *diag);
void kp_close_addon(kp_addon *addon);
