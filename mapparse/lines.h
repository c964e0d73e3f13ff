/* The lines of a file of any size, read in bounded memory. */
#pragma once

#include "base/files.h"

/* Part of a line. It does not end in a NUL. */
typedef struct kp_span {
    const char *start, *end;
} kp_span;

typedef enum kp_line_encoding { KP_BYTES, KP_UTF16_LITTLE, KP_UTF16_BIG } kp_line_encoding;

typedef struct kp_lines {
    kp_input input;
    kp_line_encoding encoding;
    char *buffer;
    size_t next, filled;
    bool exhausted, failed;
} kp_lines;

/* "-" is standard input. Reads UTF-16, where all but ASCII becomes `?`, and any 8-bit encoding. */
bool kp_lines_open(kp_lines *lines, const char *path, kp_diag *diag);

/* False at the end, or with `failed` set. The line comes without its final white space, and lasts
 * until the next call. One too long to be about an ID, at 128 kB or more, may come out empty. */
bool kp_next_line(kp_lines *lines, kp_span *line, kp_diag *diag);
void kp_lines_close(kp_lines *lines);
