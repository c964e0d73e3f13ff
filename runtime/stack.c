/* Merges the files of a pack into one list of assets and one of holes. */
#include "kea_private.h"

#include <string.h>

size_t kea_seek(const kea_entry *entries, size_t first, size_t count, uint64_t guid)
{
    size_t end = first + count;
    while (first < end) {
        size_t middle = first + (end - first) / 2;
        if (entries[middle].guid < guid)
            first = middle + 1;
        else
            end = middle;
    }
    return first;
}

int kea_seek_item(const kea_pack *file, kea_section_id section, uint64_t guid, size_t *at)
{
    size_t count = file->sections[section].count, end = count;
    for (*at = 0; *at < end;) {
        size_t middle = *at + (end - *at) / 2;
        if (kea_load64(kea_item(file, section, middle)) < guid)
            *at = middle + 1;
        else
            end = middle;
    }
    return *at < count && kea_load64(kea_item(file, section, *at)) == guid;
}

/* Joins the run that ends at `middle` to the one that starts there. */
static void kea_merge(kea_entry *entries, size_t middle, size_t end, kea_entry *spare)
{
    size_t left = 0, right = middle, at = 0;
    if (entries[middle - 1].guid <= entries[middle].guid)
        return;
    memcpy(spare, entries, middle * sizeof *spare);
    while (left < middle)
        entries[at++] = right < end && entries[right].guid < spare[left].guid ? entries[right++]
                                                                              : spare[left++];
}

/* Not qsort, which may go past the caller's allocator, and gains nothing from sorted runs. */
void kea_sort(kea_entry *entries, size_t count, kea_entry *spare)
{
    size_t run, at;
    for (run = 1; run < count; run *= 2)
        for (at = 0; at + run < count; at += 2 * run)
            kea_merge(entries + at, run, count - at < 2 * run ? count - at : 2 * run, spare);
}

void kea_gather(const kea_pack *file, kea_section_id section, kea_entry *entries, size_t *count)
{
    size_t i;
    for (i = 0; i < file->sections[section].count; i++) {
        kea_entry *entry = &entries[(*count)++];
        entry->guid = kea_load64(kea_item(file, section, i));
        entry->file = file->number;
        entry->record = (uint32_t)i;
    }
}

static int kea_patches(const kea_pack *patch, const kea_pack *file)
{
    return kea_kind(patch) == KEA_PACK_PATCH && kea_lists(patch, KEA_BASES, file->head);
}

/* A patch removes nothing from an add-on that it does not know. */
static void kea_mark_removed(kea_stack *stack, const kea_pack *patch)
{
    size_t i, at;
    for (i = 0; i < patch->sections[KEA_REMOVED].count; i++) {
        uint64_t guid = kea_load64(kea_item(patch, KEA_REMOVED, i));
        for (at = kea_seek(stack->assets, 0, stack->asset_count, guid);
             at < stack->asset_count && stack->assets[at].guid == guid; at++)
            if (kea_patches(patch, stack->files[stack->assets[at].file]))
                stack->assets[at].record = KEA_ABSENT;
    }
}

/* A part ranks with its main file, so one that is mounted late hides nothing of a patch. */
static void kea_keep_topmost(kea_stack *stack)
{
    kea_entry *assets = stack->assets;
    size_t kept = 0, i;
    for (i = 0; i < stack->asset_count; i++) {
        if (assets[i].record == KEA_ABSENT)
            continue;
        if (kept == 0 || assets[kept - 1].guid != assets[i].guid)
            assets[kept++] = assets[i];
        else if (stack->files[assets[i].file]->head->number >=
                 stack->files[assets[kept - 1].file]->head->number)
            assets[kept - 1] = assets[i];
    }
    stack->asset_count = kept;
}

static void kea_merge_assets(kea_stack *stack, const kea_pack *pack, kea_entry *spare)
{
    const kea_pack *file;
    size_t i, bucket;
    for (file = pack; file; file = file->next)
        kea_gather(file, KEA_ASSETS, stack->assets, &stack->asset_count);
    memset(stack->indices, 0xff, stack->asset_count * sizeof *stack->indices);
    kea_sort(stack->assets, stack->asset_count, spare);
    for (file = pack; file; file = file->next)
        kea_mark_removed(stack, file);
    kea_keep_topmost(stack);
    for (i = 0; i < stack->asset_count; i++) {
        const kea_entry *asset = &stack->assets[i];
        stack->indices[stack->files[asset->file]->first_record + asset->record] = (uint32_t)i;
    }
    for (i = 0, bucket = 0; bucket <= (size_t)1 << stack->bucket_bits; bucket++) {
        while (i < stack->asset_count &&
               kea_bucket_of(stack->assets[i].guid, stack->bucket_bits) < bucket)
            i++;
        stack->buckets[bucket] = (uint32_t)i;
    }
}

int kea_is_patched(const kea_pack *pack, const kea_pack *file)
{
    while (pack && !kea_patches(pack, file))
        pack = pack->next;
    return pack != NULL;
}

/* A patch's holes replace those of its bases, and an asset fills one. */
static void kea_merge_holes(kea_stack *stack, const kea_pack *pack, kea_entry *spare)
{
    const kea_pack *file;
    size_t count = 0, i;
    for (file = pack; file; file = file->next)
        if (!kea_is_patched(pack, file))
            kea_gather(file, KEA_HOLES, stack->holes, &count);
    kea_sort(stack->holes, count, spare);
    for (i = 0; i < count; i++) {
        uint64_t guid = stack->holes[i].guid;
        size_t at = kea_seek(stack->assets, 0, stack->asset_count, guid);
        if ((at == stack->asset_count || stack->assets[at].guid != guid) &&
            (stack->hole_count == 0 || stack->holes[stack->hole_count - 1].guid != guid))
            stack->holes[stack->hole_count++] = stack->holes[i];
    }
}

/* The arrays follow it, the most aligned first. */
static kea_stack *kea_new_stack(const kea_pack *pack, uint64_t files, uint64_t records,
                                uint64_t holes)
{
    size_t start = (size_t)kea_align(sizeof(kea_stack), sizeof(uint64_t));
    uint32_t bits = 0;
    kea_stack *stack;
    while (bits < KEA_MOST_BUCKET_BITS && (uint64_t)1 << bits < records)
        bits++;
    stack = (kea_stack *)kea_allocate_large(
        pack, start + (records + holes) * sizeof(kea_entry) + files * sizeof(void *) +
                  (records + ((uint64_t)1 << bits) + 1) * sizeof(uint32_t));
    if (!stack)
        return NULL;
    memset(stack, 0, sizeof *stack);
    stack->assets = (kea_entry *)(void *)((char *)stack + start);
    stack->holes = stack->assets + records;
    stack->files = (const kea_pack **)(void *)(stack->holes + holes);
    stack->indices = (uint32_t *)(void *)(stack->files + files);
    stack->buckets = stack->indices + records;
    stack->bucket_bits = bits;
    for (; pack; pack = pack->next)
        stack->files[stack->file_count++] = pack;
    return stack;
}

kea_status kea_restack(kea_pack *pack, int checks_needs)
{
    uint64_t files = 0, records = 0, holes = 0;
    const kea_pack *file;
    kea_stack *stack;
    kea_entry *spare, unmet;
    kea_status status;
    if (!pack->next)
        return KEA_OK;
    for (file = pack; file; file = file->next) {
        files++;
        records += file->sections[KEA_ASSETS].count;
        holes += file->sections[KEA_HOLES].count;
    }
    stack = records < KEA_ABSENT ? kea_new_stack(pack, files, records, holes) : NULL;
    if (!stack)
        return KEA_OUT_OF_MEMORY;
    spare = (kea_entry *)kea_allocate_large(pack, (records + holes + 1) * sizeof *spare);
    if (!spare) {
        kea_release(pack, stack);
        return KEA_OUT_OF_MEMORY;
    }
    kea_merge_assets(stack, pack, spare);
    kea_merge_holes(stack, pack, spare);
    kea_release(pack, spare);
    status = checks_needs ? kea_check_needs(stack, &unmet) : KEA_OK;
    if (status != KEA_OK) {
        kea_release(pack, stack);
        return status;
    }
    kea_release(pack, pack->stack);
    pack->stack = stack;
    kea_place_overlay(pack);
    return KEA_OK;
}
