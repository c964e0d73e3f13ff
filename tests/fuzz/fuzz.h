/* What the fuzz targets share. Each runs in a scratch folder of its own. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

_Noreturn void fuzz_fail(const char *file, int line, const char *condition);
#define REQUIRE(condition) ((condition) ? (void)0 : fuzz_fail(__FILE__, __LINE__, #condition))

/* Returns `path`. */
const char *fuzz_write(const char *path, const void *bytes, size_t size);

/* Requires that a failure came with an error and a success with none. Empties `diag`, and returns
 * `ok`. */
bool fuzz_verdict(bool ok, kp_diag *diag);

/* Reads every byte, for the sanitizer to judge. `text` may be NULL. */
void fuzz_touch(const char *text);

/* One of several files in an input: a line "@@@ NAME", then its bytes. */
typedef struct fuzz_file {
    const char *name;
    const char *bytes; /* followed by a NUL */
    size_t size;
} fuzz_file;
typedef KP_ARRAY(fuzz_file) fuzz_files;

fuzz_files fuzz_split(const uint8_t *data, size_t size, kp_arena *arena);

/* NULL if there is none. */
const fuzz_file *fuzz_find(const fuzz_files *files, const char *name);

/* Calls every kea_world function on all that the bytes list. False if any found damage. */
bool fuzz_read_world(const void *bytes, size_t size);
