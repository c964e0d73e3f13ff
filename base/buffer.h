/* Bytes or text that grow at the end. A zeroed buffer is empty. */
#pragma once

#include "base/memory.h"

#include <stdarg.h>

typedef struct kp_buffer {
    char *data; /* a NUL follows the last byte, once anything has been appended */
    size_t size, capacity;
} kp_buffer;

/* Adds `size` bytes for the caller to fill, and returns where they start. */
char *kp_extend(kp_buffer *buffer, size_t size);
void kp_append(kp_buffer *buffer, const void *bytes, size_t size);
void kp_append_char(kp_buffer *buffer, char c);
void kp_append_string(kp_buffer *buffer, const char *text);
void kp_append_format(kp_buffer *buffer, const char *format, ...) KP_PRINTF(2, 3);
void kp_append_vformat(kp_buffer *buffer, const char *format, va_list arguments) KP_PRINTF(2, 0);
void kp_truncate(kp_buffer *buffer, size_t size);

/* Never NULL. */
const char *kp_buffer_text(const kp_buffer *buffer);
void kp_buffer_free(kp_buffer *buffer);
