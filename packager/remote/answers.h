/* What a server's answer means for the rest of the run. Both note any trouble in `health`. */
#pragma once

#include "packager/remote/http.h"

typedef enum kp_read_verdict {
    KP_READ_WHOLE,
    KP_READ_NOTHING,
    KP_READ_DENIED, /* S3 says this of a missing key too, to those who may not list the bucket */
    KP_READ_DAMAGED,
} kp_read_verdict;

kp_read_verdict kp_judge_read(const kp_remote_server *server, const kp_http_answer *answer,
                              kp_health *health);

/* Whether the body was stored. */
bool kp_judge_write(const kp_remote_server *server, const kp_http_answer *answer, uint64_t size,
                    kp_health *health);
