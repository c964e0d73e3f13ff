/* Finds the few assets, among many, that a selector may match. Its indexes are made only once the
 * selectors of a project have cost many passes over the catalog. */
#pragma once

#include "packager/catalog/catalog.h"

/* Replaces `assets` by a list that holds every match, and perhaps others. For a glob it ascends.
 * False means that the caller had better look at its own `others` assets. Not thread-safe. */
bool kp_find_candidates(const kp_catalog *catalog, const kp_selector *selector, size_t others,
                        kp_indices *assets);

/* Tells how many assets were looked at in vain. */
void kp_note_misses(const kp_catalog *catalog, size_t count);

/* Call it when an asset is given a tag. */
void kp_note_holder(const kp_catalog *catalog, uint32_t tag, uint32_t asset);

/* Call it when the assets get new indices or new names. */
void kp_reset_finder(kp_catalog *catalog);
