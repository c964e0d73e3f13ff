/* Whether a stack holds all that its files need. */
#include "kea_private.h"

static int kea_has_entry(const kea_entry *entries, size_t first, size_t end, uint64_t guid)
{
    size_t at = kea_seek(entries, first, end - first, guid);
    return at < end && entries[at].guid == guid;
}

/* Looks at `count` GUIDs of a section. */
static kea_status kea_check_run(const kea_stack *stack, const kea_pack *file,
                                kea_section_id section, size_t first, size_t count,
                                kea_entry *unmet)
{
    size_t i;
    if (!kea_within(first, count, file->sections[section].count))
        return KEA_DAMAGED;
    for (i = 0; i < count; i++) {
        uint64_t guid = kea_load64(kea_item(file, section, first + i));
        const uint32_t *bucket = stack->buckets + kea_bucket_of(guid, stack->bucket_bits);
        if (!kea_has_entry(stack->assets, bucket[0], bucket[1], guid) &&
            !kea_has_entry(stack->holes, 0, stack->hole_count, guid)) {
            unmet->guid = guid;
            unmet->file = file->number;
            return KEA_WRONG_BASE;
        }
    }
    return KEA_OK;
}

/* One pack with its own parts lacks nothing. While a volume is to come, nothing can be said. */
static int kea_can_lack(const kea_stack *stack)
{
    size_t listed = 0, volumes = 0, layers = 0, i;
    for (i = 0; i < stack->file_count; i++) {
        listed += stack->files[i]->sections[KEA_VOLUMES].count;
        volumes += kea_kind(stack->files[i]) == KEA_PACK_VOLUME;
        layers += !stack->files[i]->owner;
    }
    return layers > 1 && volumes >= listed;
}

kea_status kea_check_needs(const kea_stack *stack, kea_entry *unmet)
{
    kea_status status = KEA_OK;
    size_t i;
    if (!stack || !kea_can_lack(stack))
        return KEA_OK;
    for (i = 0; status == KEA_OK && i < stack->asset_count; i++) {
        const kea_pack *file = stack->files[stack->assets[i].file];
        const unsigned char *record = kea_item(file, KEA_ASSETS, stack->assets[i].record);
        status = kea_check_run(stack, file, KEA_FOOTERS, kea_load32(record + KEA_ASSET_FOOTER),
                               kea_load32(record + KEA_ASSET_NEED_COUNT), unmet);
    }
    for (i = 0; status == KEA_OK && i < stack->file_count; i++) {
        const kea_pack *file = stack->files[i];
        if (!kea_is_patched(stack->files[0], file))
            status =
                kea_check_run(stack, file, KEA_TAKEN, 0, file->sections[KEA_TAKEN].count, unmet);
    }
    return status;
}
