#include "base/loopback.h"

#include "base/system.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>

bool kp_make_secret(kp_secret *secret, kp_diag *diag)
{
    uint64_t bits[2];
    if (!kp_get_random_bytes(bits, sizeof bits))
        return kp_fail(diag, KP_NOWHERE, "the system gives no random bytes: %s",
                       kp_error_text(&diag->arena, errno));
    snprintf(secret->text, sizeof secret->text, "%016" PRIx64 "%016" PRIx64, bits[0], bits[1]);
    return true;
}
