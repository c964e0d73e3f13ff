/* A fresh current folder to load a project from. scripts/test removes them all at the end. */
#pragma once

#include "base/output.h"
#include "base/process.h"
#include "tests/support/unit.h"

#include <string.h>

static inline int enter_scratch_folder(void **unused)
{
    kp_diag diag = {0};
    const char *parent = getenv("TMPDIR");
    char *path = kp_arena_format(&diag.arena, "%s/projectXXXXXX", parent ? parent : "/tmp");
    bool entered = mkdtemp(path) && kp_change_folder(path, &diag);
    kp_diag_free(&diag);
    return entered ? 0 : -1;
}

static inline void save_bytes(const char *path, const char *bytes, size_t size)
{
    kp_diag diag = {0};
    assert_true(kp_write_file(path, bytes, size, &diag));
    kp_diag_free(&diag);
}

static inline void save(const char *path, const char *text)
{
    save_bytes(path, text, strlen(text));
}
