#include "packager/ship/layout.h"

#include "base/table.h"
#include "base/text.h"
#include "packager/pack/draft.h"

#include <inttypes.h>

typedef struct divider {
    kp_layout *layout;
    kp_inventory *inventory;
    uint64_t limit;
    kp_place place;
    kp_diag *diag;
} divider;

static bool measure(const divider *d, kp_laid_file *file)
{
    return kp_measure_pack(&file->contents, kp_inventory_payloads(d->inventory), &file->size,
                           d->diag);
}

/* Equal for assets that can share a payload. */
static uint64_t payload_key(const divider *d, const kp_pack_entry *entry)
{
    const kp_prepared *prepared = &kp_stock_of(d->inventory, entry)->prepared;
    return prepared->room ? prepared->payload.digest.low : entry->guid;
}

/* Moves each entry up to the first with the same bytes, so that one volume takes them all. The
 * payloads keep their order. */
static void gather_alike(const divider *d, kp_pack_contents *contents)
{
    size_t count = contents->entries.count;
    kp_table firsts = {0};
    uint64_t *order = kp_alloc(count, sizeof *order);
    for (uint32_t i = 0; i < count; i++) {
        uint64_t first = kp_table_add(&firsts, payload_key(d, &contents->entries.items[i]), i);
        order[i] = first << 32 | i;
    }
    kp_sort(order, count, sizeof *order, kp_compare_guids);
    kp_pack_entry *entries = kp_arena_alloc(&d->inventory->arena, count, sizeof *entries);
    for (size_t i = 0; i < count; i++)
        entries[i] = contents->entries.items[(uint32_t)order[i]];
    contents->entries.items = entries;
    kp_table_free(&firsts);
    free(order);
}

/* The last place up to `cut` that parts no equal assets, unless that leaves the file empty. */
static size_t between_payloads(const divider *d, const kp_pack_entry *entries, size_t cut)
{
    size_t at = cut;
    while (at > 0 && payload_key(d, &entries[at - 1]) == payload_key(d, &entries[cut]))
        at--;
    return at ? at : cut;
}

/* Cuts the file down to as many of its first entries as fit, which may be none. */
static bool fill(const divider *d, kp_laid_file *file)
{
    size_t *count = &file->contents.entries.count, all = *count, fitting = 0, too_many = all + 1;
    while (fitting + 1 < too_many) {
        size_t doubled = 2 * fitting + 1, halfway = fitting + (too_many - fitting) / 2;
        *count = doubled < too_many ? doubled : halfway;
        if (!measure(d, file))
            return false;
        *(file->size <= d->limit ? &fitting : &too_many) = *count;
    }
    *count = fitting < all ? between_payloads(d, file->contents.entries.items, fitting) : all;
    return measure(d, file);
}

static bool fail_too_large(const divider *d, kp_laid_file *volume)
{
    volume->contents.entries.count = 1;
    if (!measure(d, volume))
        return false;
    kp_fail(d->diag, d->place,
            "'%s' needs a file of %" PRIu64 " bytes, and `split` allows %" PRIu64,
            volume->contents.entries.items->name, volume->size, d->limit);
    return kp_cure(d->diag, "raise the size, or divide the asset");
}

static bool add_file(const divider *d, const kp_laid_file *file)
{
    if (d->layout->count == KP_MOST_PACK_FILES) {
        kp_fail(d->diag, d->place, "`split` would make more than %d files", KP_MOST_PACK_FILES);
        return kp_cure(d->diag, "raise the size, or have fewer parts");
    }
    if (d->limit && file->size > d->limit) {
        kp_fail(d->diag, d->place,
                "a file needs %" PRIu64 " bytes before any asset, and `split` allows %" PRIu64,
                file->size, d->limit);
        return kp_cure(d->diag, "raise the size");
    }
    KP_PUSH(d->layout, *file);
    return true;
}

/* The contents of a part or a volume, as yet without entries. */
static kp_pack_contents member_of(const kp_pack_contents *owner, kp_stacking stacking)
{
    kp_pack_contents contents = *owner;
    contents.entries.count = 0;
    contents.holes = (kp_guids){0};
    contents.stacking = stacking;
    return contents;
}

static bool add_volumes(const divider *d, const kp_laid_file *whole)
{
    kp_laid_file file = *whole;
    if ((d->limit && !fill(d, &file)) || !add_file(d, &file))
        return false;
    size_t done = file.contents.entries.count;
    for (uint32_t number = 2; done < whole->contents.entries.count; number++) {
        file.contents = member_of(&whole->contents,
                                  (kp_stacking){.kind = KEA_PACK_VOLUME, .volume_number = number});
        file.contents.entries.items += done;
        file.contents.entries.count = whole->contents.entries.count - done;
        if (!fill(d, &file))
            return false;
        if (!file.contents.entries.count)
            return fail_too_large(d, &file);
        if (!add_file(d, &file))
            return false;
        done += file.contents.entries.count;
    }
    return true;
}

/* The first file lists the volumes, so their number bears on how much it holds. That number only
 * grows from one try to the next. */
static bool add_with_volumes(const divider *d, kp_laid_file whole)
{
    size_t first = d->layout->count;
    kp_fingerprints *volumes = &whole.contents.stacking.volumes;
    if (d->limit)
        gather_alike(d, &whole.contents);
    for (;;) {
        if (!add_volumes(d, &whole))
            return false;
        size_t made = d->layout->count - first - 1;
        if (made <= volumes->count) {
            d->layout->items[first].contents.stacking.volumes.count = made;
            for (size_t i = 0; i < made; i++)
                d->layout->items[first + 1 + i].listed_at = &volumes->items[i];
            return true;
        }
        *volumes =
            (kp_fingerprints){kp_arena_alloc(&d->inventory->arena, made, sizeof(kp_digest)), made};
        d->layout->count = first;
    }
}

static bool add_part(const divider *d, kp_laid_file file)
{
    const kp_pack_contents *all = &d->inventory->contents;
    if (!file.part && !file.contents.stacking.parts.count)
        return add_with_volumes(d, file);
    file.contents.entries.items = NULL;
    file.contents.entries.count = file.contents.entries.capacity = 0;
    KP_EACH (entry, &all->entries)
        if (kp_equal_or_null(kp_stock_of(d->inventory, entry)->part, file.part))
            KP_PUSH(&file.contents.entries, *entry);
    KP_SETTLE(&d->inventory->arena, &file.contents.entries);
    return add_with_volumes(d, file);
}

static void list_parts(kp_inventory *inventory, kp_stacking *stacking)
{
    kp_strings names = {0};
    KP_EACH (entry, &inventory->contents.entries)
        if (kp_stock_of(inventory, entry)->part)
            KP_PUSH(&names, kp_stock_of(inventory, entry)->part);
    KP_SORT_UNIQUE(&names, kp_compare_strings);
    KP_EACH (name, &names)
        KP_PUSH(&stacking->parts, (kp_pack_part){*name});
    KP_SETTLE(&inventory->arena, &stacking->parts);
    free(names.items);
}

bool kp_lay_out(kp_layout *layout, kp_inventory *inventory, uint64_t limit, kp_place place,
                kp_diag *diag)
{
    const divider d = {layout, inventory, limit, place, diag};
    kp_laid_file main = {inventory->contents};
    if (inventory->stock)
        list_parts(inventory, &main.contents.stacking);
    bool ok = add_part(&d, main);
    KP_EACH (part, &main.contents.stacking.parts) {
        kp_stacking stacking = {.kind = KEA_PACK_PART, .part_name = part->name};
        ok = ok && add_part(&d, (kp_laid_file){member_of(&main.contents, stacking), part->name,
                                               .listed_at = &part->fingerprint});
    }
    return ok;
}
