/* Text as people save it, turned into clean UTF-8. */
#pragma once

#include "base/buffer.h"

/* How much of a file's start kp_looks_like_text judges it by. */
enum { KP_TEXT_SAMPLE = 4096 };

bool kp_is_utf8(const char *bytes, size_t size);

/* Whether these bytes start like UTF-8, UTF-16 or Windows-1252 text. */
bool kp_looks_like_text(const void *bytes, size_t size);

/* Appends the text as UTF-8 with LF line ends and no byte-order mark. Reads UTF-8, UTF-16 (with
 * or without a mark) and Windows-1252. Returns false, appending nothing, if it is not text. */
bool kp_decode_text(kp_buffer *out, const char *bytes, size_t size);

/* Appends `text` in Unicode's composed form, NFC. Returns false if it is not UTF-8. */
bool kp_append_nfc(kp_buffer *out, const char *text);
