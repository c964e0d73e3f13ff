/* Which assets differ between two states of a pack. It goes by what a game can ask of them, so an
 * edit that was undone meanwhile is no change, and neither is another compression. */
#include "kea_private.h"

#include <string.h>

typedef struct kea_version {
    const kea_pack *file;
    const unsigned char *record;
    kea_asset asset;
} kea_version;

/* KEA_NOT_FOUND if the pack lacks the asset. */
static kea_status kea_find_version(const kea_pack *pack, uint64_t guid, kea_version *out)
{
    kea_status status = kea_search(pack, guid, &out->asset);
    out->file = pack;
    return status == KEA_OK ? kea_record_of(&out->file, &out->asset, &out->record) : status;
}

static int kea_same_items(kea_section_id section, const kea_version *a, uint64_t first_a,
                          const kea_version *b, uint64_t first_b, uint64_t count)
{
    return kea_within(first_a, count, a->file->sections[section].count) &&
           kea_within(first_b, count, b->file->sections[section].count) &&
           memcmp(kea_item(a->file, section, (size_t)first_a),
                  kea_item(b->file, section, (size_t)first_b),
                  (size_t)count * kea_item_size(section)) == 0;
}

static int kea_same_field(const kea_version *a, const kea_version *b, size_t field, size_t size)
{
    return memcmp(a->record + field, b->record + field, size) == 0;
}

static int kea_same_info(const kea_version *a, const kea_version *b)
{
    uint32_t first_a = kea_load32(a->record + KEA_ASSET_INFO);
    uint32_t first_b = kea_load32(b->record + KEA_ASSET_INFO);
    if (first_a == KEA_ABSENT)
        return first_b == KEA_ABSENT;
    return kea_same_items(KEA_TYPED_INFO, a, first_a, b, first_b, 1) &&
           (!(kea_load32(kea_item(a->file, KEA_TYPED_INFO, first_a) + KEA_INFO_FLAGS) &
              KEA_INFO_IN_ATLAS) ||
            kea_same_items(KEA_TYPED_INFO, a, first_a, b, first_b, 2));
}

static int kea_same_footer(const kea_version *a, const kea_version *b)
{
    uint64_t count = (uint64_t)kea_load32(a->record + KEA_ASSET_NEED_COUNT) +
                     kea_load32(a->record + KEA_ASSET_WEAK_COUNT);
    return kea_same_field(a, b, KEA_ASSET_NEED_COUNT, 2 * sizeof(uint32_t)) &&
           kea_same_items(KEA_FOOTERS, a, kea_load32(a->record + KEA_ASSET_FOOTER), b,
                          kea_load32(b->record + KEA_ASSET_FOOTER), count);
}

static int kea_get_tag(const kea_version *version, size_t number, kea_tag *out)
{
    const kea_pack *file = version->file;
    uint64_t at = (uint64_t)kea_load32(version->record + KEA_ASSET_FIRST_TAG) + number;
    return at < file->sections[KEA_ASSET_TAGS].count &&
           kea_tag_at(file, kea_load32(kea_item(file, KEA_ASSET_TAGS, (size_t)at)), out) == KEA_OK;
}

static int kea_same_tags(const kea_version *a, const kea_version *b)
{
    int same = kea_same_field(a, b, KEA_ASSET_TAG_COUNT, sizeof(uint16_t));
    size_t i;
    for (i = 0; same && i < kea_load16(a->record + KEA_ASSET_TAG_COUNT); i++) {
        kea_tag x, y;
        same = kea_get_tag(a, i, &x) && kea_get_tag(b, i, &y) && strcmp(x.key, y.key) == 0 &&
               strcmp(x.value, y.value) == 0;
    }
    return same;
}

static int kea_same_name(const char *a, const char *b)
{
    return a && b ? strcmp(a, b) == 0 : a == b;
}

/* What is damaged counts as changed. */
static int kea_differs(const kea_pack *before, const kea_pack *after, uint64_t guid)
{
    kea_version a, b;
    kea_status was = kea_find_version(before, guid, &a), is = kea_find_version(after, guid, &b);
    if (was != KEA_OK || is != KEA_OK)
        return was != KEA_NOT_FOUND || is != KEA_NOT_FOUND;
    return a.asset.type != b.asset.type || !kea_same_name(a.asset.name, b.asset.name) ||
           !kea_same_items(KEA_DIGESTS, &a, a.asset.record, &b, b.asset.record, 1) ||
           !kea_same_info(&a, &b) || !kea_same_footer(&a, &b) || !kea_same_tags(&a, &b);
}

/* The GUIDs of one state at which it may differ from the other, ascending. */
typedef struct kea_suspects {
    const kea_pack *pack;
    const kea_entry *entries; /* NULL for all of its assets */
    size_t at, count;
} kea_suspects;

static kea_suspects kea_suspects_of(const kea_pack *pack, int is_rebuilt)
{
    kea_suspects suspects = {NULL, NULL, 0, 0};
    suspects.pack = pack;
    if (is_rebuilt) {
        suspects.count = kea_asset_count(pack);
    } else if (pack->overlay) {
        suspects.entries = pack->overlay->entries;
        suspects.count = pack->overlay->count;
    }
    return suspects;
}

/* Returns 0 at the end. */
static int kea_peek_suspect(kea_suspects *suspects, uint64_t *guid)
{
    kea_asset asset = {0, 0, 0, NULL, 0, 0, 0, 0, {0}};
    while (!suspects->entries && suspects->at < suspects->count &&
           kea_asset_at(suspects->pack, suspects->at, &asset) != KEA_OK)
        suspects->at++;
    if (suspects->at == suspects->count)
        return 0;
    *guid = suspects->entries ? suspects->entries[suspects->at].guid : asset.guid;
    return 1;
}

static int kea_is_same_entry(const kea_suspects *a, const kea_suspects *b)
{
    return a->entries && b->entries && a->entries[a->at].record == b->entries[b->at].record &&
           kea_file(a->pack, a->entries[a->at].file) == kea_file(b->pack, b->entries[b->at].file);
}

size_t kea_compare_assets(const kea_pack *before, const kea_pack *after, int is_rebuilt,
                          uint64_t *out)
{
    kea_suspects a = kea_suspects_of(before, is_rebuilt), b = kea_suspects_of(after, is_rebuilt);
    uint64_t x = 0, y = 0;
    size_t count = 0;
    for (;;) {
        int has_x = kea_peek_suspect(&a, &x), has_y = kea_peek_suspect(&b, &y);
        int takes_x = has_x && (!has_y || x <= y), takes_y = has_y && (!has_x || y <= x);
        if (!takes_x && !takes_y)
            return count;
        if (!(takes_x && takes_y && kea_is_same_entry(&a, &b)) &&
            kea_differs(before, after, takes_x ? x : y)) {
            if (out)
                out[count] = takes_x ? x : y;
            count++;
        }
        a.at += (size_t)takes_x;
        b.at += (size_t)takes_y;
    }
}

size_t kea_compare_holes(const kea_pack *before, const kea_pack *after, uint64_t *out)
{
    kea_hole_cursor a = {0, 0}, b = {0, 0};
    uint64_t x = 0, y = 0;
    int has_x = kea_next_hole(before, &a, &x), has_y = kea_next_hole(after, &b, &y);
    size_t count = 0;
    while (has_x || has_y) {
        int takes_x = has_x && (!has_y || x <= y), takes_y = has_y && (!has_x || y <= x);
        if (takes_x != takes_y && out)
            out[count] = takes_x ? x : y;
        count += takes_x != takes_y;
        if (takes_x)
            has_x = kea_next_hole(before, &a, &x);
        if (takes_y)
            has_y = kea_next_hole(after, &b, &y);
    }
    return count;
}

kea_status kea_changes(const kea_pack *pack, uint64_t *out, size_t capacity, size_t *count)
{
    size_t i;
    *count = pack->watch.change_count;
    for (i = 0; i < *count && i < capacity; i++)
        out[i] = pack->watch.changes[i];
    return KEA_OK;
}
