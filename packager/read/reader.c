#include "packager/read/reader.h"

#include "base/encoding.h"
#include "base/text.h"
#include "packager/formats/bytes.h"
#include "runtime/kea_private.h"

#include <inttypes.h>
#include <stdio.h>

enum { GUID_DIGITS = 16 };

void kp_add_damage(const kp_reader *reader, kp_diag *diag, const char *format, ...)
{
    kp_buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    kp_append_vformat(&cause, format, arguments);
    va_end(arguments);
    kp_fail(diag, KP_IN(reader->path), "the pack is damaged: %s", kp_buffer_text(&cause));
    kp_cure(diag, KP_DAMAGE_CURE);
    kp_buffer_free(&cause);
}

kp_label kp_label_of(const kp_reader *reader, uint64_t guid)
{
    kea_asset asset;
    kp_label label = {0};
    if (kea_find_guid(reader->pack, guid, &asset) == KEA_OK)
        label.name = asset.name;
    if (!label.name)
        snprintf(label.digits, sizeof label.digits, "%016" PRIx64, guid);
    return label;
}

static bool check_status(const kp_reader *reader, kea_status status, uint64_t guid, kp_diag *diag)
{
    if (status == KEA_OK)
        return true;
    kp_label label = kp_label_of(reader, guid);
    kea_asset asset; /* zeroed if not found, which blames the first file */
    kea_find_guid(reader->pack, guid, &asset);
    const kp_reader *file = &(kp_reader){.path = reader->inputs.items[asset.file]->path};
    if (status == KEA_DAMAGED)
        return kp_fail_damaged(file, diag, "'%s' fails its checks", kp_label_text(&label));
    return kp_fail(diag, KP_IN(file->path), "cannot read '%s': %s", kp_label_text(&label),
                   kea_status_text(status));
}

static int compare_assets(const void *left, const void *right)
{
    const kea_asset *a = left, *b = right;
    if (a->name && b->name)
        return strcmp(a->name, b->name);
    return a->name || b->name ? KP_ORDER(!a->name, !b->name) : KP_ORDER(a->guid, b->guid);
}

static bool has_names(const kea_pack *file)
{
    return kea_load32(file->bytes + KEA_HEADER_FLAGS) & KEA_FLAG_NAMES;
}

bool kp_list_pack(const kp_reader *reader, kp_listing *listing, kp_diag *diag)
{
    for (size_t i = 0; i < reader->info.asset_count; i++) {
        kea_asset asset;
        if (kea_asset_at(reader->pack, i, &asset) != KEA_OK ||
            !asset.name != !has_names(kea_file(reader->pack, asset.file)))
            return kp_fail_damaged(reader, diag, "record %zu fails its checks", i);
        KP_PUSH(listing, asset);
    }
    KP_SORT(listing, compare_assets);
    return true;
}

static bool parse_guid(const char *text, uint64_t *guid)
{
    if (kp_compare_folded(text, "0x", 2) == 0)
        text += 2;
    if (strlen(text) != GUID_DIGITS || strspn(text, "0123456789abcdefABCDEF") != GUID_DIGITS)
        return false;
    *guid = strtoull(text, NULL, 16);
    return true;
}

static bool fail_not_found(const kp_reader *reader, const char *wanted, kp_diag *diag)
{
    kp_spelling near = {.word = wanted};
    kea_asset asset;
    for (size_t i = 0; i < reader->info.asset_count; i++)
        if (kea_asset_at(reader->pack, i, &asset) == KEA_OK && asset.name)
            kp_consider(&near, asset.name);
    kp_fail(diag, KP_IN(reader->path), "the pack has no asset '%s'", wanted);
    if (near.best)
        return kp_cure(diag, "did you mean '%s'?", near.best);
    return kp_cure(diag, "'keapack ls' shows what it has");
}

bool kp_find_packed(const kp_reader *reader, const char *wanted, kea_asset *asset, kp_diag *diag)
{
    kp_buffer composed = {0};
    uint64_t guid =
        kea_name_guid(kp_append_nfc(&composed, wanted) ? kp_buffer_text(&composed) : wanted);
    kp_buffer_free(&composed);
    kea_status status = kea_find_guid(reader->pack, guid, asset);
    if (status == KEA_NOT_FOUND && parse_guid(wanted, &guid))
        status = kea_find_guid(reader->pack, guid, asset);
    if (status == KEA_NOT_FOUND)
        return fail_not_found(reader, wanted, diag);
    return check_status(reader, status, guid, diag);
}

typedef kea_status guid_lister(const kea_pack *pack, const kea_asset *asset, uint64_t *out,
                               size_t capacity, size_t *count);

static kea_status read_guids(const kea_pack *pack, const kea_asset *asset, guid_lister *list,
                             kp_guids *guids)
{
    kea_status status = list(pack, asset, NULL, 0, &guids->count);
    if (status != KEA_OK || guids->count == 0)
        return status;
    guids->items = kp_grow(guids->items, &guids->capacity, guids->count, sizeof *guids->items);
    return list(pack, asset, guids->items, guids->count, &guids->count);
}

bool kp_read_lists(const kp_reader *reader, const kea_asset *asset, kp_asset_lists *lists,
                   kp_diag *diag)
{
    const kea_pack *pack = reader->pack;
    kea_status status = read_guids(pack, asset, kea_asset_needs, &lists->needs);
    if (status == KEA_OK)
        status = read_guids(pack, asset, kea_asset_weak, &lists->weak);
    if (status == KEA_OK)
        status = kea_list_tags(pack, asset, 1, NULL, 0, &lists->tags.count);
    if (status == KEA_OK && lists->tags.count > 0) {
        lists->tags.items =
            kp_grow(lists->tags.items, &lists->tags.capacity, lists->tags.count, sizeof(kea_tag));
        status =
            kea_list_tags(pack, asset, 1, lists->tags.items, lists->tags.count, &lists->tags.count);
    }
    return check_status(reader, status, asset->guid, diag);
}

kp_packed kp_packed_of(const kp_reader *reader, const kea_asset *asset)
{
    const kea_pack *file = kea_file(reader->pack, asset->file);
    kp_packed packed = {.digest = kp_load_digest(kea_item(file, KEA_DIGESTS, asset->record))};
    uint32_t info = kea_load32(kea_item(file, KEA_ASSETS, asset->record) + KEA_ASSET_INFO);
    if (info < file->sections[KEA_TYPED_INFO].count)
        memcpy(packed.info + KEA_INFO_FLAGS, kea_item(file, KEA_TYPED_INFO, info) + KEA_INFO_FLAGS,
               KEA_INFO_SIZE - KEA_INFO_FLAGS);
    if (kea_is_in_atlas(reader->pack, asset) && info + 1 < file->sections[KEA_TYPED_INFO].count)
        memcpy(packed.place + KEA_INFO_FLAGS,
               kea_item(file, KEA_TYPED_INFO, info + 1) + KEA_INFO_FLAGS,
               KEA_INFO_SIZE - KEA_INFO_FLAGS);
    for (; file && !packed.part; file = file->owner)
        if (kea_kind(file) == KEA_PACK_PART)
            packed.part = kea_string(file, KEA_PART_NAMES, 0);
    return packed;
}

void kp_asset_lists_free(kp_asset_lists *lists)
{
    free(lists->needs.items);
    free(lists->weak.items);
    free(lists->tags.items);
}

bool kp_stream_asset(const kp_reader *reader, const kea_asset *asset, kp_block_taker *take,
                     void *context, kp_diag *diag)
{
    kp_buffer block = {0};
    bool ok = true;
    for (uint64_t offset = 0; ok && offset < asset->size; offset += block.size) {
        uint64_t rest = asset->size - offset;
        kp_truncate(&block, 0);
        kp_extend(&block, rest < reader->info.block_size ? (size_t)rest : reader->info.block_size);
        kea_status status = kea_read(reader->pack, asset, offset, block.data, block.size);
        ok = check_status(reader, status, asset->guid, diag) &&
             take(context, offset, block.data, block.size, diag);
    }
    kp_buffer_free(&block);
    return ok;
}
