/* Whether the system trusts the other end of a TLS connection. */
#pragma once

#include <stdbool.h>

/* `context` is Schannel's, and `host` has no port. Windows has judged it during the handshake, but
 * Wine has not. Other systems have no Schannel, and give false. */
bool kp_is_trusted_by_schannel(void *context, const char *host);
