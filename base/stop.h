/* Putting off a request to stop, such as Ctrl-C, to tidy up first. One thread may use this. */
#pragma once

#include <stdatomic.h>

/* From now on, such a request only sets the flag that this returns. */
const atomic_bool *kp_catch_stop(void);

/* Undoes that. If a request has come meanwhile, it now ends the process. */
void kp_release_stop(void);
