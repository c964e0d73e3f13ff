#include "base/buffer.h"

#include <stdio.h>
#include <string.h>

char *kp_extend(kp_buffer *buffer, size_t size)
{
    buffer->data = kp_grow(buffer->data, &buffer->capacity, buffer->size + size + 1, 1);
    buffer->size += size;
    buffer->data[buffer->size] = '\0';
    return buffer->data + buffer->size - size;
}

void kp_append(kp_buffer *buffer, const void *bytes, size_t size)
{
    char *room = kp_extend(buffer, size);
    if (size)
        memcpy(room, bytes, size);
}

void kp_append_char(kp_buffer *buffer, char c)
{
    *kp_extend(buffer, 1) = c;
}

void kp_append_string(kp_buffer *buffer, const char *text)
{
    kp_append(buffer, text, strlen(text));
}

void kp_append_format(kp_buffer *buffer, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    kp_append_vformat(buffer, format, arguments);
    va_end(arguments);
}

void kp_append_vformat(kp_buffer *buffer, const char *format, va_list arguments)
{
    char brief[256];
    va_list again;
    va_copy(again, arguments);
    int result = vsnprintf(brief, sizeof brief, format, arguments);
    size_t length = result < 0 ? 0 : (size_t)result;
    if (length < sizeof brief)
        kp_append(buffer, brief, length);
    else
        vsnprintf(kp_extend(buffer, length), length + 1, format, again);
    va_end(again);
}

void kp_truncate(kp_buffer *buffer, size_t size)
{
    if (size < buffer->size) {
        buffer->size = size;
        buffer->data[size] = '\0';
    }
}

const char *kp_buffer_text(const kp_buffer *buffer)
{
    return buffer->data ? buffer->data : "";
}

void kp_buffer_free(kp_buffer *buffer)
{
    free(buffer->data);
    *buffer = (kp_buffer){0};
}
