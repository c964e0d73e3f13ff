/* Running a program within limits, from any thread. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"
#include "base/progress.h"

typedef struct kp_child {
    const char *program;      /* an absolute path */
    kp_strings words;         /* the first is the name that it is given for itself */
    kp_strings environment;   /* all of it, as NAME=VALUE */
    bool has_our_environment; /* in place of that */
    const char *folder;
    double seconds;
    uint64_t most_printed;
    const char *watched_file; /* may be NULL; it may grow to `largest_file` */
    uint64_t largest_file;
    kp_progress progress;
} kp_child;

typedef enum kp_ending {
    KP_EXITED,
    KP_CRASHED,
    KP_TIMED_OUT,
    KP_PRINTED_TOO_MUCH,
    KP_WROTE_TOO_MUCH,
    KP_WAS_CANCELLED
} kp_ending;

typedef struct kp_child_result {
    kp_ending ending;
    int status;        /* of KP_EXITED, or of KP_CRASHED: a signal, or a negative Windows code */
    kp_buffer printed; /* on both streams; to be freed */
} kp_child_result;

/* Fails only if it could not start. It has no input. Whatever it starts ends with it, and with this
 * process, even if that is killed. */
bool kp_run_child(const kp_child *child, kp_child_result *result, kp_diag *diag);

/* For kp_run_child: sets `result->ending` and returns true if the child must be stopped. */
bool kp_passes_limit(const kp_child *child, double started, kp_child_result *result);

/* Where any program may keep temporary files. */
const char *kp_temporary_folder(kp_arena *arena);

/* The variables that any program needs on this system, with values that never differ. `home` is an
 * absolute folder for its temporary files. Appends to a heap array. */
void kp_add_fixed_environment(kp_strings *environment, const char *home, kp_arena *arena);

/* A command for a person to run it with. */
void kp_append_child_command(kp_buffer *out, const kp_child *child);
