/* Where a team's cache is, and the credentials for it. */
#pragma once

#include "packager/remote/address.h"

typedef struct kp_s3_keys {
    const char *region;
    const char *id, *secret;   /* both NULL for a public bucket */
    const char *session_token; /* may be NULL */
} kp_s3_keys;

typedef struct kp_remote_server {
    kp_address address; /* its path is escaped, and does not end in a slash */
    const char *token;  /* may be NULL */
    bool is_s3;
    kp_s3_keys keys;
    const char *authorities; /* a file of certificates, or NULL for the system's */
} kp_remote_server;
