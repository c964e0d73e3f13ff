/* Headers that stay as they are while IDs come and go, so that nothing is compiled again.
 *
 * Each run that finds a difference adds one change file, which never changes either. A header asks
 * for the change files with __has_include. No build tool or precompiled header depends on a file
 * that was absent, so only what is compiled later sees the new one. */
#pragma once

#include "packager/ids/symbols.h"

/* Compiler flags that read the change files again after a precompiled header. */
#define KP_CHANGE_FLAGS "assets.rsp"

typedef struct kp_declared {
    kp_id_kind kind;
    bool has_plain_name, is_removed, is_wanted;
} kp_declared;

/* What a header on the disk declares, with its changes. */
typedef struct kp_old_header {
    unsigned written_at; /* how many change files there were then */
    kp_pool symbols;
    KP_ARRAY(kp_declared) declared; /* numbered as `symbols` is */
} kp_old_header;

typedef struct kp_id_changes {
    unsigned count; /* of change files on the disk */
    kp_pool macros; /* one for each header, which says how many changes a compiler has read */
    KP_ARRAY(kp_old_header) headers; /* numbered as `macros` is */
    kp_buffer pending;               /* what the next change file must say */
    kp_arena arena;
} kp_id_changes;

/* Reads those of the headers `names` that are in `folder`, and the change files. Without the first
 * header it starts afresh. */
kp_id_changes kp_read_id_changes(const char *folder, const kp_strings *names);
void kp_free_id_changes(kp_id_changes *changes);

/* Adds to `pending` how a header differs from `members`. False if it must be written whole. */
bool kp_amend_header(kp_id_changes *changes, const char *name, const kp_symbols *symbols,
                     const kp_indices *members);

/* The end of a header that is written whole. */
void kp_append_header_end(kp_buffer *out, kp_id_changes *changes, const char *name);

/* The text of the next change file, and that of KP_CHANGE_FLAGS. */
void kp_append_change_file(kp_buffer *out, const kp_id_changes *changes);
void kp_append_change_flags(kp_buffer *out, kp_id_changes *changes);

/* They are numbered from 1. */
const char *kp_change_file_name(kp_id_changes *changes, unsigned number);
