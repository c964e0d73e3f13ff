/* Which asset a person means, by what they typed or pasted. Each gives KP_NONE for none. */
#pragma once

#include "packager/ids/symbols.h"

/* Takes `\` for `/`, and any Unicode form. */
uint32_t kp_asset_named(const kp_catalog *catalog, const char *typed);

/* By the path of its source file; for a piece, with its `#` part after that. */
uint32_t kp_asset_at(const kp_catalog *catalog, const char *path);

/* Appends every GUID that a scrap of a log could mean: an asset's symbol, strong or weak, or a
 * number in hexadecimal or decimal. `symbols` may be NULL. */
void kp_guids_in(const kp_symbols *symbols, const char *scrap, kp_guids *guids);
