/* Runs a project's scanners and tag functions, on any number of threads. */
#pragma once

#include "base/progress.h"
#include "packager/project/project.h"

#include <limits.h>

/* A file as the project's Lua functions are given it. */
typedef struct kp_script_input {
    const char *name; /* the asset's */
    const char *path; /* for messages */
    const char *bytes;
    size_t size;
    kp_few_indices rules;                /* those that may give it options */
    bool is_scanned;                     /* by the stock scanners */
    const struct kp_script_files *files; /* NULL for a tag function */
    bool is_cooked;                      /* the bytes are a cooker's output */
} kp_script_input;

/* How a scanner looks beyond its file. All that these give is valid until the next call. */
typedef struct kp_script_files {
    void *context;
    /* The name of the asset that `written` means in the asset `from`, or NULL. */
    const char *(*find)(void *context, const char *from, const char *written);
    /* `name` is one that `find` gave. */
    bool (*open)(void *context, const char *name, kp_script_input *out, kp_diag *diag);
    /* The file names of the assets in the folder of the asset `name`. */
    kp_strings (*neighbours)(void *context, const char *name);
    /* Comes before each `open`, which is spared if the interpreter still has this version of the
     * file. A zero version is like no other. This and the rest may be NULL. */
    kp_digest (*announce)(void *context, const char *name, bool is_candidate);
    /* See scan/headers.h for these two. `sought` is the folders followed by the name. */
    bool (*is_self_contained)(void *context, const char *name, const char *folders);
    bool (*has_includer_beside)(void *context, const char *header, const char *sought);
} kp_script_files;

/* In place of a scanner's index. */
#define KP_STOCK_SCANNERS SIZE_MAX

typedef enum kp_script_outcome {
    KP_SCRIPT_DONE,
    KP_SCRIPT_FAILED,      /* with an error */
    KP_SCRIPT_STOPPED,     /* by a limit or a cancellation, with an error; start no more calls */
    KP_SCRIPT_KEEPS_STATE, /* with no message and no result; see below */
} kp_script_outcome;

/* Each worker number has an interpreter of its own, and serves one call at a time, on any thread.
 * A call there may change nothing that a later call could see: one that tries gives
 * KP_SCRIPT_KEEPS_STATE, and leaves no trace. So a result depends only on the project's Lua, the
 * input, and the answers of `files`.
 *
 * The worker KP_IN_ORDER may keep state from call to call. A stopped call loses that state. */
#define KP_IN_ORDER UINT_MAX

typedef struct kp_script_runner {
    unsigned worker;
    kp_progress progress; /* only `cancelled` is used */
} kp_script_runner;

/* When done, these have appended to `out`, a heap array whose elements point into `arena`. */
kp_script_outcome kp_run_scanner(const kp_project *project, kp_script_runner runner, size_t scanner,
                                 const kp_script_input *input, kp_arena *arena, kp_references *out,
                                 kp_diag *diag);
kp_script_outcome kp_run_tag_function(const kp_project *project, kp_script_runner runner,
                                      size_t rule, const kp_script_input *input, kp_arena *arena,
                                      kp_tag_list *out, kp_diag *diag);

/* The worker KP_IN_ORDER starts afresh at its next call. It must not be in one. */
void kp_reset_script_state(const kp_project *project);
