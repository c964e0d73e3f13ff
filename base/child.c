#include "base/child.h"

#include "base/files.h"
#include "base/process.h"

bool kp_passes_limit(const kp_child *child, double started, kp_child_result *result)
{
    kp_stamp stamp;
    if (kp_is_cancelled(child->progress))
        result->ending = KP_WAS_CANCELLED;
    else if (result->printed.size > child->most_printed)
        result->ending = KP_PRINTED_TOO_MUCH;
    else if (kp_seconds() - started > child->seconds)
        result->ending = KP_TIMED_OUT;
    else if (child->watched_file && kp_look(child->watched_file, &stamp) == KP_FILE &&
             stamp.size > child->largest_file)
        result->ending = KP_WROTE_TOO_MUCH;
    return result->ending != KP_EXITED;
}
