#include "packager/editor/guard.h"

#include "base/text.h"

#include <stdio.h>

enum { SECRET_LENGTH = sizeof(kp_secret) - 1, USUAL_PORT = 80 };

/* Any other name could be one that a hostile site has pointed at this machine. */
static bool is_own_host(const kp_guard *guard, const char *host)
{
    static const char *const names[] = {"127.0.0.1", "localhost"};
    for (size_t i = 0; host && i < KP_COUNT(names); i++) {
        char expected[32];
        snprintf(expected, sizeof expected, "%s:%u", names[i], guard->port);
        if (kp_equal_folded(host, expected) ||
            (guard->port == USUAL_PORT && kp_equal_folded(host, names[i])))
            return true;
    }
    return false;
}

static bool is_own_origin(const kp_caller *caller)
{
    static const char scheme[] = "http://";
    return !caller->origin || (kp_starts_with(caller->origin, scheme) &&
                               kp_equal_folded(caller->origin + strlen(scheme), caller->host));
}

/* It takes as long wherever the two differ, so that timing gives no digit away. */
static bool starts_with_secret(const char *path, const kp_secret *secret)
{
    if (strlen(path) < SECRET_LENGTH + 2 || path[0] != '/' || path[SECRET_LENGTH + 1] != '/')
        return false;
    volatile int difference = 0;
    for (size_t i = 0; i < SECRET_LENGTH; i++)
        difference |= path[1 + i] ^ secret->text[i];
    return !difference;
}

kp_admission kp_admit(kp_guard *guard, kp_caller *caller, kp_diag *diag)
{
    if (!is_own_host(guard, caller->host)) {
        kp_fail(diag, KP_NOWHERE, "the editor answers only as 127.0.0.1 or localhost");
    } else if (!is_own_origin(caller)) {
        kp_fail(diag, KP_NOWHERE, "the editor answers only its own page");
    } else if (starts_with_secret(caller->path, &guard->token)) {
        caller->path += SECRET_LENGTH + 2;
        return KP_ADMITTED;
    } else if (starts_with_secret(caller->path, &guard->ticket) &&
               !atomic_exchange(&guard->is_ticket_used, true)) {
        return KP_GAVE_TICKET;
    } else {
        kp_fail(diag, KP_NOWHERE, "the address lacks this editor's token");
    }
    kp_cure(diag, "open the address that 'keapack edit' printed");
    return KP_TURNED_AWAY;
}
