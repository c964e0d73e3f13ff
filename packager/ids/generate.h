/* Writes the C files that declare and define a project's IDs. */
#pragma once

#include "packager/ids/symbols.h"

enum { KP_MOST_SHARDS = 65536 };

/* Writes the headers and assets_0.c onwards into `folder`, and removes those of an earlier run
 * that are no longer wanted. Files that would not change are left alone. With `is_incremental`
 * so are the headers, as changes.h describes. */
bool kp_generate_ids(const kp_symbols *symbols, const char *folder, unsigned shards,
                     bool is_incremental, kp_diag *diag);

/* The text of a header. `members` are indices into symbols->all. */
void kp_append_declarations(kp_buffer *out, const kp_symbols *symbols, const kp_indices *members);

/* A shard is its start, the definitions of its members, and its end. */
void kp_append_shard_start(kp_buffer *out, bool has_sets);
void kp_append_definition(kp_buffer *out, const kp_symbol *symbol);
void kp_append_shard_end(kp_buffer *out, unsigned shard);

/* Declarations that follow a header's. */
void kp_append_more_declarations(kp_buffer *out, const kp_symbols *symbols,
                                 const kp_indices *members);

bool kp_holds_set(const kp_symbols *symbols, const kp_indices *members);

/* The C type of an ID of that kind. */
const char *kp_id_type_name(kp_id_kind kind);
