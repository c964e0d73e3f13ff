/* Which rule, record or file gave an asset each of its tags and options. A catalog knows that only
 * if its runner has `notes_origins`. */
#pragma once

#include "packager/catalog/catalog.h"

/* What is given is one of these, a kp_recipe_field, or the GUID of a tag's key. */
enum { KP_GIVES_TYPE = 1 << 28, KP_GIVES_IDS = 1 << 29, KP_GIVES_SCAN = 1 << 30 };

/* The place's file must outlive the catalog. */
void kp_note_origin(kp_catalog *catalog, uint32_t asset, uint64_t given, kp_place place);

/* For all that the rule gives, except its tags. */
void kp_note_origin_of_options(kp_catalog *catalog, uint32_t asset, const kp_rule *rule);

/* A piece has its sheet's, unless it has its own. NULL if nothing gave it. */
const kp_place *kp_origin_of(const kp_catalog *catalog, uint32_t asset, uint64_t given);
