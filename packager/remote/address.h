/* The parts of an http or https address. */
#pragma once

#include "base/arena.h"

typedef struct kp_address {
    bool is_secure;
    const char *host;            /* in lower case, with its port unless that is the usual one */
    const char *name;            /* the host alone, without brackets */
    const char *path;            /* as written: empty, or from its first slash to the end */
    const char *user, *password; /* decoded; NULL if it has none */
} kp_address;

/* Returns NULL, or else what is wrong with it, as words that follow its name. They never quote it,
 * since it may hold a password. */
const char *kp_parse_address(kp_arena *arena, const char *text, kp_address *address);

/* Without the user and password. */
const char *kp_format_address(kp_arena *arena, const kp_address *address);

/* Writes as %XX every byte but letters, digits, "-._~/" and those in `kept`. */
const char *kp_escape_path(kp_arena *arena, const char *path, const char *kept);

/* Whether `text` is not empty, and has only letters, digits and the characters in `others`. */
bool kp_is_made_of(const char *text, const char *others);
