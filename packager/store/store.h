/* The stored assets and tags of the project in the current folder. */
#pragma once

#include "packager/store/records.h"

typedef struct kp_store {
    kp_records assets, tags;
} kp_store;

/* The store must be freed whether or not this succeeds. */
bool kp_read_store(kp_store *store, kp_diag *diag);
void kp_free_store(kp_store *store);

/* Gives the project these records in place of any that it has: its rules, declared tags and
 * versions. It borrows their text, so the store must outlive that use. */
void kp_apply_store(const kp_store *store, kp_project *project);
