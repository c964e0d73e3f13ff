/* One change to the stored assets and tags: begun, made in memory, checked and then written. */
#pragma once

#include "base/lock.h"
#include "packager/catalog/catalog.h"
#include "packager/store/store.h"

typedef struct kp_edit {
    kp_project *project; /* borrowed, and left with rules that die with the edit */
    kp_store store;      /* change its records, between kp_begin_edit and kp_check_edit */
    kp_catalog before;   /* may be only the files, if `faults` has errors */
    kp_catalog after;
    bool is_whole;             /* `after` was built without errors */
    kp_diag faults;            /* what was wrong with the project already */
    kp_strings removed, added; /* records, as lines; filled by kp_write_edit */
    kp_pool old_lines;
    kp_digest old_assets, old_tags; /* of the files as they would have been written */
    bool is_strict;                 /* set it to have a warning refuse a move */
    bool is_written;                /* a file was replaced, even if kp_write_edit then failed */
    kp_lock lock;
    kp_arena arena;
} kp_edit;

/* Waits for any other edit to end. This one must be ended whether or not it begins. */
bool kp_begin_edit(kp_edit *edit, kp_project *project, void (*before_waiting)(void), kp_diag *diag);
void kp_end_edit(kp_edit *edit);

/* Builds `after` from the records as they now are. */
bool kp_try_edit(kp_edit *edit, kp_diag *diag);

/* The same, but a project that was broken passes if the edit mends some faults and adds none. */
bool kp_check_edit(kp_edit *edit, kp_diag *diag);

/* Replaces the files whose records have changed. */
bool kp_write_edit(kp_edit *edit, kp_diag *diag);

/* `typed` as an asset's name; it may also be a path through an asset folder. NULL with an error. */
const char *kp_name_typed(kp_edit *edit, const char *typed, kp_diag *diag);

/* The indices in `before` of the assets that names, paths or globs mean. Free them either way. */
bool kp_pick_assets(kp_edit *edit, const kp_strings *typed, kp_indices *picked, kp_diag *diag);

/* Adds an error with the likeliest name, and returns false. */
bool kp_refuse_unknown_asset(const kp_edit *edit, const char *name, kp_diag *diag);
