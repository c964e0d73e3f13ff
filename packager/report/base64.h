/* Bytes as text that means nothing to HTML. */
#pragma once

#include "base/buffer.h"

void kp_append_base64(kp_buffer *out, const void *bytes, size_t size);
