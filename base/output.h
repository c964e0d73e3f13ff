/* Writing a file so that readers see either the whole old one or the whole new one, even after a
 * crash.
 *
 * The bytes go to a hidden file beside the target, whose name depends only on the target's. It is
 * locked, so one run waits for another, and the next to write in that folder removes what a killed
 * one left behind. */
#pragma once

#include "base/files.h"

typedef struct kp_output {
    kp_arena arena;
    const char *path, *temporary;
    int descriptor;
    bool durable; /* set it to have the file synced to the disk before it takes its place */
    bool changed; /* after kp_output_commit: false if the old file had the same bytes and stayed */
    kp_stamp stamp; /* after kp_output_commit: of the file that has these bytes */
} kp_output;

/* Makes the folders on the way. Once open, it must be committed or abandoned. */
bool kp_output_open(kp_output *output, const char *path, kp_diag *diag);

/* Gaps read as zeros. Threads may share the output. */
bool kp_output_write_at(const kp_output *output, uint64_t offset, const void *bytes, size_t size,
                        kp_diag *diag);
bool kp_output_truncate(const kp_output *output, uint64_t size, kp_diag *diag);

/* A hint of the size to come, which makes writing quicker. */
void kp_output_reserve(const kp_output *output, uint64_t size);

/* Has the disk start on what is written so far, so that a later sync has little left to do. */
void kp_output_start_sync(const kp_output *output);

/* Both close the output, whatever happens. */
bool kp_output_commit(kp_output *output, kp_diag *diag);
void kp_output_abandon(kp_output *output);

/* Commits files that belong together, in order, with nothing between one rename and the next. */
bool kp_output_commit_all(kp_output *outputs, size_t count, kp_diag *diag);

/* Opens, writes and commits, for a file that can be made again and so need not be durable. */
bool kp_write_file(const char *path, const void *bytes, size_t size, kp_diag *diag);

/* Adds to a file that exists. A reader may see any start of the bytes, and a failure may leave one.
 */
bool kp_append_to_file(const char *path, const void *bytes, size_t size, kp_diag *diag);

/* Makes a new file under its own name, for contents that show by themselves whether they are
 * whole. Close it with kp_output_close, or abandon it. */
bool kp_output_create(kp_output *output, const char *path, kp_diag *diag);
void kp_output_close(kp_output *output);

/* For a process that is about to end abruptly, from any thread: removes the newest file of
 * kp_output_create, if it is still open. */
void kp_remove_unfinished_file(void);

/* Sets the file's time of modification to now, if it can. */
void kp_touch(const char *path);

bool kp_make_folders(const char *path, kp_diag *diag);

/* Makes the folders on the way, and never replaces another file. */
bool kp_move_file(const char *from, const char *to, kp_diag *diag);

/* A file that is already gone is no error. */
bool kp_remove_file(const char *path, kp_diag *diag);
