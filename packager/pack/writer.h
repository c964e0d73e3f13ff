/* Turns drafts into files. */
#pragma once

#include "packager/pack/draft.h"
#include "packager/pack/prepare.h"

typedef struct kp_pack_file {
    const char *path;
    kp_draft draft;
    unsigned level; /* at which its payloads were compressed */
    bool changed;   /* false if the file already held these bytes and was left alone */
    kp_stamp stamp; /* of the file, once written */
} kp_pack_file;
typedef KP_ARRAY(kp_pack_file) kp_pack_files;

/* No file is replaced until all are written. Failure with no error means that the cache had lost a
 * payload: prepare and draft them again. */
bool kp_write_packs(kp_pack_files *files, kp_runner *runner, kp_diag *diag);

/* Leaves the list empty. */
void kp_free_pack_files(kp_pack_files *files);
