/* One change to the records. It is made in memory, then checked, and then written. */
#pragma once

#include "base/lock.h"
#include "packager/catalog/catalog.h"
#include "packager/store/store.h"

typedef struct kp_edit {
    const kp_project *loaded;   /* borrowed; it has no records */
    kp_store store;             /* change its records, between kp_begin_edit and kp_check_edit */
    kp_project *project_before; /* with the records as they were read */
    kp_project *project_after;  /* with the records as they were last tried; NULL until then */
    kp_catalog before;          /* may be only the files, if `old_errors` has any */
    kp_catalog after;
    bool after_is_valid;       /* `after` was built without errors */
    kp_diag old_errors;        /* what was wrong with the project before the edit */
    kp_strings removed, added; /* records, as lines; filled by kp_write_edit */
    kp_pool old_lines;
    kp_digest old_assets, old_tags; /* of the files as they would have been written */
    bool is_strict;                 /* set it to have a warning refuse a move */
    bool is_dry_run;                /* kp_write_edit only lists the changes */
    bool is_written;                /* a file was replaced, even if kp_write_edit then failed */
    kp_runner *runner; /* if not NULL, the catalogs are of its sources, and use its cache */
    bool borrows_before;
    kp_lock lock;
    kp_arena arena;
} kp_edit;

/* Waits for any other edit to end, and then reads the records at the project's root. `loaded`
 * comes from kp_load_project. Call kp_end_edit whether or not this succeeds. */
bool kp_begin_edit(kp_edit *edit, const kp_project *loaded, void (*before_waiting)(void),
                   kp_diag *diag);

/* The same for an edit that writes nothing, not even a lock. It waits for no other. */
bool kp_begin_dry_run(kp_edit *edit, const kp_project *loaded, kp_diag *diag);

/* Either of those, for a project that is kept open. `known` is its catalog, which is up to date but
 * perhaps for the records. It is borrowed, and spares listing and reading the files again. */
bool kp_begin_edit_of(kp_edit *edit, const kp_project *loaded, const kp_catalog *known,
                      bool is_dry_run, kp_diag *diag);
void kp_end_edit(kp_edit *edit);

/* Builds `after` from the records as they now are. */
bool kp_try_edit(kp_edit *edit, kp_diag *diag);

/* The same, but a project that was broken passes if the edit mends some faults and adds none. */
bool kp_check_edit(kp_edit *edit, kp_diag *diag);

/* Replaces the files whose records have changed. */
bool kp_write_edit(kp_edit *edit, kp_diag *diag);

/* Returns the asset name that `typed` means. It is a name, or a path from the project's folder
 * through an asset folder. Returns NULL, with an error, if it can be neither. */
const char *kp_name_typed(kp_edit *edit, const char *typed, kp_diag *diag);

/* Compiles a glob from kp_name_typed. NULL, with an error, if it is malformed. */
const kp_glob *kp_compile_typed(kp_edit *edit, const char *pattern, kp_diag *diag);

/* Appends the indices in `before` of the assets that one name, path or glob means. `*glob` is NULL
 * unless it is a glob. */
bool kp_pick_typed(kp_edit *edit, const char *typed, kp_indices *picked, const kp_glob **glob,
                   kp_diag *diag);

/* The indices in `before` of the assets that names, paths or globs mean. Free them either way. */
bool kp_pick_assets(kp_edit *edit, const kp_strings *typed, kp_indices *picked, kp_diag *diag);

/* Adds an error with the likeliest name, and returns false. */
bool kp_refuse_unknown_asset(const kp_edit *edit, const char *name, kp_diag *diag);
