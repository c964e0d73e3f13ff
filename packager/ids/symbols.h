/* The C name of every ID that a project has. */
#pragma once

#include "mapparse/live_ids.h"
#include "packager/catalog/catalog.h"

#define KP_WEAK_PREFIX "WEAK_"

/* An asset's one entry stands for its weak ID too, whose symbol has KP_WEAK_PREFIX before it. */
typedef struct kp_symbol {
    const char *text;
    kp_id id;
    const char *meaning; /* the asset's name, "key=value", the key, the type or the set */
    uint8_t guid_digits; /* how many end the symbol to set it apart from another: 0, 8 or 16 */
    bool avoids_windows; /* has them only because <windows.h> has taken the plain symbol */
} kp_symbol;

typedef struct kp_symbols {
    KP_ARRAY(kp_symbol) all; /* assets in catalog order, keys with their tags, types, then sets */
    kp_pool texts;           /* numbered as `all` is */
    kp_table by_id;
    kp_id_names names; /* the same, as mapparse wants it; points at this struct */
    kp_arena arena;
} kp_symbols;

/* They must be freed whether or not this succeeds. */
bool kp_name_symbols(kp_symbols *symbols, const kp_project *project, const kp_catalog *catalog,
                     kp_diag *diag);
void kp_free_symbols(kp_symbols *symbols);

/* Both answer for weak IDs too. kp_symbol_of gives NULL for an ID that the project lacks. */
bool kp_find_symbol(const kp_symbols *symbols, const char *text, kp_id *id);
const char *kp_symbol_of(const kp_symbols *symbols, kp_id id, kp_arena *arena);

/* Appends `text` in upper case, each run of other than ASCII letters and digits as one `_`. */
void kp_append_identifier(kp_buffer *out, const char *text);
