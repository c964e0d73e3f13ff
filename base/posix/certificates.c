#include "base/certificates.h"

bool kp_is_trusted_by_schannel(void *context, const char *host)
{
    (void)context, (void)host;
    return false;
}
