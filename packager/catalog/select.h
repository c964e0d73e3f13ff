/* Which assets a list of selectors picks. Selecting by type may read files, hence the kp_diag. */
#pragma once

#include "packager/catalog/catalog.h"
#include "packager/project/selector_index.h"

/* Of `total` numbers, those whose selectors may match the asset, or the sheet of a piece. */
kp_shortlist kp_shortlist_asset(const kp_catalog *catalog, const kp_selector_index *index,
                                size_t total, uint32_t asset);

/* The selector that picks the asset, or NULL if none does or the last to match takes it back. */
const kp_selector *kp_picked_by(const kp_catalog *catalog, const kp_selection *selection,
                                uint32_t asset, kp_diag *diag);

/* Whether it picks the asset's source or output, where globs see only that file's name. */
bool kp_picks_file(const kp_catalog *catalog, const kp_selection *selection, uint32_t asset,
                   const char *name, kp_diag *diag);

/* Replaces the contents of `assets` by those picked, ascending. */
void kp_select(const kp_catalog *catalog, const kp_selection *selection, kp_indices *assets,
               kp_diag *diag);

/* A glob matches pieces only if it holds a `#`: any other means files. */
bool kp_can_name_pieces(const kp_selector *selector);
bool kp_rule_names_pieces(const kp_rule *rule);

/* Whether the selector matches any asset, be it to pick or to take back. */
bool kp_matches_any(const kp_catalog *catalog, const kp_selector *selector, kp_diag *diag);

/* Whether the asset has the key at all, and whether with one of the values. */
bool kp_has_key(const kp_catalog *catalog, uint32_t asset, const char *key);
bool kp_has_value(const kp_catalog *catalog, uint32_t asset, const kp_tag_values *wanted);

/* The assets whose names start with `prefix` are those from `*first` up to `*end`. */
void kp_prefix_range(const kp_catalog *catalog, const char *prefix, uint32_t *first, uint32_t *end);

/* Whether the glob matches what some cooker would make of an asset that has cookers. `among` says
 * which assets count; NULL for all. */
bool kp_may_match_output(const kp_catalog *catalog, const kp_selector *selector, const bool *among);
