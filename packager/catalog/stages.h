/* The steps of kp_build_catalog, in order. */
#pragma once

#include "packager/catalog/catalog.h"

bool kp_list_assets(kp_catalog *catalog, const kp_project *project, kp_diag *diag);
bool kp_apply_rules(kp_catalog *catalog, kp_project *project, kp_diag *diag);
void kp_index_tags(kp_catalog *catalog);
bool kp_check_selectors(kp_catalog *catalog, const kp_project *project, kp_diag *diag);

/* Gives the asset these keys, in place of the values that it had for them. */
bool kp_set_tags(kp_catalog *catalog, uint32_t asset, const kp_tag_list *tags, kp_diag *diag);

/* Adds an error for each selector that matches nothing. `field` is where it was written. */
void kp_check_selection(kp_catalog *catalog, const kp_selection *selection, const char *field,
                        kp_diag *diag);
