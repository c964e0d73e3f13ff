/* Adding a file. It is written under a hidden name, and takes its own only once it is whole. */
#pragma once

#include "packager/editor/exchange.h"

/* Checks the name, on the main thread. */
kp_handler kp_begin_upload;

/* These two are for the connection's thread. The second removes a file that was not added. */
bool kp_continue_upload(kp_exchange *x, const char *bytes, size_t size);
void kp_end_upload(kp_exchange *x);
