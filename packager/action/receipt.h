/* Freshness of the files that are no assets: programs, linker maps, packs and other outputs. They
 * follow the rule of the sources, that a settled stamp stands for a file's bytes. */
#pragma once

#include "packager/action/runner.h"

/* Folds the stamps of the files into `seal`. False if one is missing, or too recent to rely on. */
bool kp_seal_files(kp_digest *seal, const kp_strings *paths);

/* Keeps a digest for as long as the file has that stamp. `topic` says what it is a digest of. */
void kp_leave_receipt(kp_runner *runner, const char *topic, const char *path, kp_stamp stamp,
                      kp_digest digest);

/* False unless the file still has the stamp that it had then. */
bool kp_find_receipt(kp_runner *runner, const char *topic, const char *path, kp_stamp *stamp,
                     kp_digest *digest);

/* Keeps a note for this checkout, and returns the one that it replaces, or else an empty one.
 * Thread-safe. */
kp_cached kp_swap_note(kp_runner *runner, const char *topic, const char *name, const void *note,
                       size_t size);

/* The digest of a file's bytes. Reads it only if it has no receipt. */
bool kp_content_at(kp_runner *runner, const char *path, kp_digest *content, kp_diag *diag);
