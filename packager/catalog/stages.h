/* The steps of kp_build_catalog, in order. */
#pragma once

#include "packager/catalog/catalog.h"

bool kp_order_files(kp_catalog *catalog, const kp_project *project, kp_diag *diag);
bool kp_declare_tags(kp_catalog *catalog, const kp_project *project, kp_diag *diag);
bool kp_apply_rules(kp_catalog *catalog, const kp_project *project, kp_diag *diag);
bool kp_check_cooked_types(const kp_catalog *catalog, kp_diag *diag);
bool kp_cut_sheets(kp_catalog *catalog, kp_diag *diag); /* appends the pieces */
bool kp_apply_piece_rules(kp_catalog *catalog, const kp_project *project, kp_diag *diag);
bool kp_rename_cooked_assets(kp_catalog *catalog, kp_diag *diag);
void kp_index_tags(kp_catalog *catalog);
bool kp_check_selectors(const kp_catalog *catalog, const kp_project *project, kp_diag *diag);
bool kp_select_sets(kp_catalog *catalog, kp_diag *diag);

/* Sorts the assets and enters them by GUID, if any are not yet. That changes their indices. */
bool kp_index_assets(kp_catalog *catalog, kp_place place, kp_diag *diag);

void kp_mark_as_read(kp_catalog *catalog, const kp_source *source);

/* Gives a piece the tags of its sheet. */
void kp_inherit_tags(kp_catalog *catalog, uint32_t piece, uint32_t sheet);

/* Gives the asset these keys, in place of the values that it had for them. */
bool kp_set_tags(kp_catalog *catalog, uint32_t asset, const kp_tag_list *tags, kp_diag *diag);

/* Adds an error for each selector that matches nothing. `field` is where it was written. */
void kp_check_selection(const kp_catalog *catalog, const kp_selection *selection, const char *field,
                        kp_diag *diag);
