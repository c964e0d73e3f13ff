/* A project's records: assets.kesa and tags.ket. */
#pragma once

#include "packager/store/records.h"

typedef struct kp_store {
    kp_records assets, tags;
} kp_store;

/* Reads both files in the folder `root`. The store must be freed whether or not this succeeds. */
bool kp_read_store(const char *root, kp_store *store, kp_diag *diag);
void kp_free_store(kp_store *store);

/* Returns a copy of `loaded` that also has the records' rules, declared tags, versions and digest.
 * `loaded` comes from kp_load_project and is not changed. The copy shares its Lua and borrows text
 * from it and from the store, so both must outlive the copy's use. */
kp_project *kp_project_with_records(const kp_project *loaded, const kp_store *store);

/* Frees such a copy, which must not go to kp_free_project. Accepts NULL. */
void kp_free_project_with_records(kp_project *project);
