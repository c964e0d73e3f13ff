/* Decides whether a request comes from the editor's own page. */
#pragma once

#include "base/loopback.h"

#include <stdatomic.h>

typedef struct kp_guard {
    unsigned port;
    kp_secret token;
    kp_secret ticket; /* can be exchanged for the token once */
    atomic_bool is_ticket_used;
} kp_guard;

/* A header that is absent is NULL. */
typedef struct kp_caller {
    const char *host, *origin, *path;
} kp_caller;

typedef enum kp_admission { KP_TURNED_AWAY, KP_ADMITTED, KP_GAVE_TICKET } kp_admission;

/* Moves the path of a caller that it admits past the token. Thread-safe. */
kp_admission kp_admit(kp_guard *guard, kp_caller *caller, kp_diag *diag);
