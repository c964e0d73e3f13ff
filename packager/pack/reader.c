#include "packager/pack/reader.h"

#include "base/encoding.h"
#include "base/text.h"
#include "runtime/kea_private.h"

#include <inttypes.h>
#include <libdeflate.h>
#include <stdio.h>

enum { GUID_DIGITS = 16 };

#define DAMAGE_CURE "copy or build the pack again"

void kp_add_damage(const kp_reader *reader, kp_diag *diag, const char *format, ...)
{
    kp_buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    kp_append_vformat(&cause, format, arguments);
    va_end(arguments);
    kp_fail(diag, KP_IN(reader->input.path), "the pack is damaged: %s", kp_buffer_text(&cause));
    kp_cure(diag, DAMAGE_CURE);
    kp_buffer_free(&cause);
}

/* Reading, unlike mapping, survives a file that shrinks, and needs no address space. */
static kea_status read_input(void *context, uint64_t offset, void *buffer, size_t length)
{
    kp_diag ignored = {0};
    bool ok = kp_input_read_at(context, offset, buffer, length, &ignored);
    kp_diag_free(&ignored);
    return ok ? KEA_OK : KEA_IO_ERROR;
}

bool kp_reader_open(kp_reader *reader, const char *path, kp_diag *diag)
{
    *reader = (kp_reader){0};
    if (!kp_input_open(&reader->input, path, diag))
        return false;
    kea_io io = {.size = reader->input.stamp.size, .context = &reader->input, .read = read_input};
    kea_status status = kea_open_io(&io, NULL, &reader->pack);
    if (status != KEA_OK) {
        kp_fail(diag, KP_IN(path), "%s", kea_status_text(status));
        if (status == KEA_TOO_NEW)
            return kp_cure(diag, "use the version of keapack that wrote it");
        return status == KEA_DAMAGED && kp_cure(diag, DAMAGE_CURE);
    }
    const kea_pack *pack = reader->pack;
    kea_get_pack_info(pack, &reader->info);
    uint32_t check = libdeflate_crc32(0, pack->bytes + KEA_HEADER_SIZE,
                                      (size_t)pack->data_offset - KEA_HEADER_SIZE);
    return check == kea_load32(pack->bytes + KEA_HEADER_INDEX_CHECK) ||
           kp_fail_damaged(reader, diag, "its index does not match its checksum");
}

void kp_reader_close(kp_reader *reader)
{
    kea_close(reader->pack);
    reader->pack = NULL;
    kp_input_close(&reader->input);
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
    if (status == KEA_DAMAGED)
        return kp_fail_damaged(reader, diag, "'%s' fails its checks", kp_label_text(&label));
    return kp_fail(diag, KP_IN(reader->input.path), "cannot read '%s': %s", kp_label_text(&label),
                   kea_status_text(status));
}

static int compare_assets(const void *left, const void *right)
{
    const kea_asset *a = left, *b = right;
    return a->name && b->name ? strcmp(a->name, b->name) : KP_ORDER(a->guid, b->guid);
}

bool kp_list_pack(const kp_reader *reader, kp_listing *listing, kp_diag *diag)
{
    for (size_t i = 0; i < reader->info.asset_count; i++) {
        kea_asset asset;
        if (kea_asset_at(reader->pack, i, &asset) != KEA_OK ||
            !asset.name != !reader->info.has_names)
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
    kp_fail(diag, KP_IN(reader->input.path), "the pack has no asset '%s'", wanted);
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
        status = kea_asset_tags(pack, asset, NULL, 0, &lists->tags.count);
    if (status == KEA_OK && lists->tags.count > 0) {
        lists->tags.items =
            kp_grow(lists->tags.items, &lists->tags.capacity, lists->tags.count, sizeof(kea_tag));
        status =
            kea_asset_tags(pack, asset, lists->tags.items, lists->tags.count, &lists->tags.count);
    }
    return check_status(reader, status, asset->guid, diag);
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
