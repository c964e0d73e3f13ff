/* A pack opened by the tool: libkea, with the index checked and failures as messages. */
#pragma once

#include "base/files.h"
#include "runtime/kea.h"

/* Must not move while it is open. Threads may share it. */
typedef struct kp_reader {
    kp_input input;
    kea_pack *pack;
    kea_pack_info info;
} kp_reader;

/* Borrows `path`. Close the reader whatever the result. */
bool kp_reader_open(kp_reader *reader, const char *path, kp_diag *diag);
void kp_reader_close(kp_reader *reader);

/* What to call an asset: its name, or its GUID in hexadecimal where the pack has no name for it. */
typedef struct kp_label {
    const char *name;
    char digits[17];
} kp_label;

kp_label kp_label_of(const kp_reader *reader, uint64_t guid);

static inline const char *kp_label_text(const kp_label *label)
{
    return label->name ? label->name : label->digits;
}

/* Every asset, sorted by label. Free the items whatever the result. */
typedef KP_ARRAY(kea_asset) kp_listing;
bool kp_list_pack(const kp_reader *reader, kp_listing *listing, kp_diag *diag);

/* Takes a name, or a GUID as 16 hexadecimal digits. Suggests the near spelling. */
bool kp_find_packed(const kp_reader *reader, const char *wanted, kea_asset *asset, kp_diag *diag);

/* An asset's lists. A zeroed one is ready, and it can be filled again and again. */
typedef struct kp_asset_lists {
    kp_guids needs, weak;
    KP_ARRAY(kea_tag) tags;
} kp_asset_lists;

bool kp_read_lists(const kp_reader *reader, const kea_asset *asset, kp_asset_lists *lists,
                   kp_diag *diag);
void kp_asset_lists_free(kp_asset_lists *lists);

/* Hands the asset to `take` block by block, until that returns false. */
typedef bool kp_block_taker(void *context, uint64_t offset, const void *bytes, size_t size,
                            kp_diag *diag);
bool kp_stream_asset(const kp_reader *reader, const kea_asset *asset, kp_block_taker *take,
                     void *context, kp_diag *diag);

/* Adds "the pack is damaged: ...". */
void kp_add_damage(const kp_reader *reader, kp_diag *diag, const char *format, ...) KP_PRINTF(3, 4);
#define kp_fail_damaged(reader, diag, ...) (kp_add_damage(reader, diag, __VA_ARGS__), kp_failed())
