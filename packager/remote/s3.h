/* What S3 adds to HTTP: Signature Version 4, and the codes of its errors. */
#pragma once

#include "base/sha256.h"
#include "packager/remote/server.h"

#include <time.h>

typedef struct kp_s3_request {
    const char *method, *host;
    const char *path; /* escaped, with no query */
    kp_sha256 body;
    time_t time;
} kp_s3_request;

/* Adds the headers that sign it, and those already there. Each is "name:value", with the name in
 * lower case. */
void kp_sign_s3_request(kp_arena *arena, const kp_s3_keys *keys, const kp_s3_request *request,
                        kp_strings *headers);

/* Such as "NoSuchBucket", from the body of an error. It is empty if there is none. */
typedef struct kp_s3_code {
    char text[48];
} kp_s3_code;

kp_s3_code kp_find_s3_code(const char *body);
