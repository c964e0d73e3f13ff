/* A pack opened by the tool: libkea, with the index checked and failures as messages. */
#pragma once

#include "base/files.h"
#include "packager/kea/contents.h"
#include "packager/kea/member_path.h"
#include "runtime/kea_format.h"

/* Threads may share it. */
typedef struct kp_reader {
    const char *path;            /* of the first file */
    KP_ARRAY(kp_input *) inputs; /* of each file, as kea_asset.file counts them */
    kp_arena arena;
    kea_pack *pack;
    kea_pack_info info;
} kp_reader;

/* Opens one pack of any kind, with its volumes. Borrows `path`. Close the reader whatever the
 * result. */
bool kp_reader_open(kp_reader *reader, const char *path, kp_diag *diag);

/* The same with its parts, which must lie beside it. */
bool kp_reader_open_with_parts(kp_reader *reader, const char *path, kp_diag *diag);

/* The same with neither volumes nor parts. */
bool kp_reader_open_file(kp_reader *reader, const char *path, kp_diag *diag);
void kp_reader_close(kp_reader *reader);

/* Opens the first path, which must be a whole pack, and mounts the others in order, each with its
 * volumes. With `all_parts`, every named part is mounted too, and must lie beside its main file.
 * `pack` and the functions below then cover the whole stack. Whether the last pack leaves a need
 * unmet is for kp_check_stack to say. */
bool kp_reader_open_stack(kp_reader *reader, const kp_strings *paths, bool all_parts,
                          kp_diag *diag);

bool kp_is_mounted(const kp_reader *reader, kp_digest fingerprint);

/* What a patch or an add-on over this stack records as its bases. Free the items. */
kp_fingerprints kp_stack_bases(const kp_reader *reader);

/* With kea_asset.type and kp_read_lists, all that tells one version of an asset from another. */
typedef struct kp_packed {
    kp_digest digest;                   /* as kp_prepared.payload.digest */
    unsigned char info[KEA_INFO_SIZE];  /* as kp_prepared.info: no check word; zeros for none */
    unsigned char place[KEA_INFO_SIZE]; /* likewise */
    const char *part; /* the named part that holds it, which a player may lack; or NULL */
} kp_packed;

kp_packed kp_packed_of(const kp_reader *reader, const kea_asset *asset);

/* What one of the reader's files says of how it stacks. It lives as long as the reader. */
kp_stacking kp_stacking_of(kp_reader *reader, size_t file);

/* "whole pack", "add-on", "patch", "part" or "volume". */
const char *kp_kind_name(kea_pack_kind kind);

/* 32 hexadecimal digits, in the order of the bytes in kea_pack_info. */
const char *kp_fingerprint_text(kp_arena *arena, kp_digest fingerprint);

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
    KP_ARRAY(kea_tag) tags; /* with those that stand for its sets: see kea_is_set_key */
} kp_asset_lists;

bool kp_read_lists(const kp_reader *reader, const kea_asset *asset, kp_asset_lists *lists,
                   kp_diag *diag);
void kp_asset_lists_free(kp_asset_lists *lists);

/* Hands the asset to `take` block by block, until that returns false. */
typedef bool kp_block_taker(void *context, uint64_t offset, const void *bytes, size_t size,
                            kp_diag *diag);
bool kp_stream_asset(const kp_reader *reader, const kea_asset *asset, kp_block_taker *take,
                     void *context, kp_diag *diag);

#define KP_DAMAGE_CURE "copy or build the pack again"

/* Adds "the pack is damaged: ...". */
void kp_add_damage(const kp_reader *reader, kp_diag *diag, const char *format, ...) KP_PRINTF(3, 4);
#define kp_fail_damaged(reader, diag, ...) (kp_add_damage(reader, diag, __VA_ARGS__), kp_failed())
