/* What serving a page to this machine's own browser needs from the system. */
#pragma once

#include "base/diag.h"

/* A socket that listens on 127.0.0.1, or -1. A `*port` of 0 is replaced by one that was free. */
int kp_listen_on_loopback(unsigned *port, kp_diag *diag);

/* 128 bits that nobody can guess, as hexadecimal digits. */
typedef struct kp_secret {
    char text[33];
} kp_secret;

bool kp_make_secret(kp_secret *secret, kp_diag *diag);

/* Does not wait for the browser, which outlives this process. */
bool kp_open_in_browser(const char *address, kp_diag *diag);
