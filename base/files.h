/* Looking at files and reading them. Writing is in base/output.h. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

/* What changes when a file does. */
typedef struct kp_stamp {
    uint64_t size, inode;
    int64_t modified, changed; /* nanoseconds */
} kp_stamp;

typedef enum kp_file_kind { KP_ABSENT, KP_FILE, KP_FOLDER, KP_SPECIAL } kp_file_kind;

/* Follows links. `stamp` may be NULL. */
kp_file_kind kp_look(const char *path, kp_stamp *stamp);
bool kp_is_link(const char *path);
bool kp_same_stamp(kp_stamp a, kp_stamp b);

/* Whether both paths lead to one entry of one folder. Two hard links do not. */
bool kp_is_one_name(const char *a, const char *b);

/* The absolute path without links, or NULL if there is no such file. */
const char *kp_real_path(kp_arena *arena, const char *path);

typedef struct kp_input {
    const char *path; /* borrowed */
    int descriptor;
    kp_stamp stamp; /* when opened */
} kp_input;

/* Opens a regular file. Anything else is an error, so a FIFO cannot hang the caller. */
bool kp_input_open(kp_input *input, const char *path, kp_diag *diag);

/* Opens anything that can be read from start to end, pipes too. "-" is standard input. */
bool kp_input_open_stream(kp_input *input, const char *path, kp_diag *diag);

/* Reads on, up to `capacity` bytes. `*size` is less than that only at the end. */
bool kp_input_read(kp_input *input, void *bytes, size_t capacity, size_t *size, kp_diag *diag);

/* Reads exactly that range. Threads may share the input. */
bool kp_input_read_at(const kp_input *input, uint64_t offset, void *bytes, size_t size,
                      kp_diag *diag);

/* Fails unless the open file still has the stamp `expected`. Call it after reading. */
bool kp_input_unchanged(const kp_input *input, kp_stamp expected, kp_diag *diag);
void kp_input_close(kp_input *input);

/* Appends a whole regular file. Fails if it changes meanwhile, or has changed since `expected`
 * (which may be NULL) was taken. */
bool kp_read_file(const char *path, const kp_stamp *expected, kp_buffer *out, kp_diag *diag);
