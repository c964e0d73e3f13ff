/* The copy that a project's own tool runs from. It holds only the files that are in the key, so no
 * other file of the project can shape a result, here or on a farm. */
#pragma once

#include "base/lock.h"
#include "packager/action/runner.h"
#include "packager/project/project.h"

/* The project's folder in a copy. It is deep, so that a tool may lie beside it. */
#define KP_COPY_ROOT "p/p/p/p"

typedef struct kp_own_file {
    const char *word; /* what the cooker calls it */
    const char *path; /* of the original */
    const char *name; /* in the copy */
    bool is_executable;
    kp_digest content;
} kp_own_file;

/* Zeroed, it is empty. */
typedef struct kp_tool_copy {
    KP_ARRAY(kp_own_file) files;
    const char *folder; /* NULL until it is held */
    kp_strings paths;   /* in that, by file */
    kp_digest digest;   /* of the names, modes and bytes */
    kp_digest stamps;
    kp_lock lock;
} kp_tool_copy;

/* The name in a copy for a word that leads to `path`. NULL unless the word starts from the
 * project's folder or leads into it: any other file is a part of the machine. */
const char *kp_name_in_copy(const kp_project *project, const char *word, const char *path,
                            kp_arena *arena);

/* Makes or mends the copy, which then lasts until it is freed. Clears away outdated ones. */
bool kp_hold_copy(kp_tool_copy *copy, const kp_project *project, const kp_cooker *cooker,
                  kp_runner *runner, kp_arena *arena, kp_diag *diag);

/* Whether its files still have their stamps. Thread-safe. */
bool kp_is_copy_unchanged(const kp_tool_copy *copy);

void kp_free_copy(kp_tool_copy *copy);
