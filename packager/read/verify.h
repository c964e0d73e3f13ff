/* Checks every byte of a pack, and that it holds all that its assets and a game can ask for. */
#pragma once

#include "base/progress.h"
#include "packager/read/reader.h"

typedef struct kp_verify_options {
    kp_strings executables;
    unsigned jobs;
    kp_progress progress;
    /* Asked for the name of an asset that no given pack names. It and its answer may be NULL. */
    const char *(*name_of)(void *context, uint64_t guid);
    void *context;
} kp_verify_options;

typedef struct kp_verify_result {
    size_t holes;
    size_t live_ids;  /* distinct strong IDs in the executables */
    size_t live_sets; /* and their distinct IDs of tags, keys and types */
} kp_verify_result;

/* Of a patch, an add-on, a part or a volume alone, only the bytes can be checked. */
bool kp_verify_pack(const kp_reader *reader, const kp_verify_options *options,
                    kp_verify_result *result, kp_diag *diag);

/* Its first two steps, for a reader of one file. The second relies on the first having passed. */
bool kp_verify_index(const kp_reader *reader, kp_diag *diag);
bool kp_verify_data(const kp_reader *reader, const kp_verify_options *options, kp_diag *diag);

/* Part of kp_verify_index, once the records, footers and holes have passed. */
bool kp_verify_typed(const kp_reader *reader, kp_diag *diag);
