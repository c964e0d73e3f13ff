#include "packager/diff/changes.h"

#include "base/table.h"
#include "base/text.h"

const char *const kp_aspect_names[KP_ASPECT_COUNT] = {
    [KP_IN_BYTES] = "bytes",   [KP_IN_TYPE] = "type", [KP_IN_INFO] = "info", [KP_IN_TAGS] = "tags",
    [KP_IN_FOOTER] = "footer", [KP_IN_NAME] = "name", [KP_IN_PART] = "part",
};

kp_digest kp_digest_tags(const kp_pack_contents *contents, const kp_pack_entry *entry)
{
    kp_digest all = {0};
    KP_EACH (number, &entry->tags) {
        kp_digest one = {0};
        kp_digest_add_string(&one, contents->tags.items[*number].key);
        kp_digest_add_string(&one, contents->tags.items[*number].value);
        kp_digest_include(&all, one);
    }
    return all;
}

static bool same_footer(kp_footer a, kp_footer b)
{
    size_t count = (size_t)a.need_count + a.weak_count;
    return a.need_count == b.need_count && a.weak_count == b.weak_count &&
           (!count || memcmp(a.guids, b.guids, count * sizeof *a.guids) == 0);
}

static unsigned compare(const kp_inventory *before, const kp_pack_entry *was,
                        const kp_inventory *after, const kp_pack_entry *is)
{
    const kp_stock *a = kp_stock_of(before, was), *b = kp_stock_of(after, is);
    const bool differs[KP_ASPECT_COUNT] = {
        [KP_IN_BYTES] = !kp_same_digest(a->prepared.payload.digest, b->prepared.payload.digest),
        [KP_IN_TYPE] = a->prepared.type != b->prepared.type,
        [KP_IN_INFO] = memcmp(a->prepared.info, b->prepared.info, KEA_INFO_SIZE) != 0 ||
                       memcmp(a->prepared.place, b->prepared.place, KEA_INFO_SIZE) != 0,
        [KP_IN_TAGS] = !kp_same_digest(kp_digest_tags(&before->contents, was),
                                       kp_digest_tags(&after->contents, is)),
        [KP_IN_FOOTER] = !same_footer(was->footer, is->footer),
        [KP_IN_NAME] =
            was->guid == is->guid && a->has_name && b->has_name && !kp_equal(was->name, is->name),
        [KP_IN_PART] = a->part && !kp_equal_or_null(a->part, b->part),
    };
    unsigned aspects = 0;
    for (unsigned aspect = 0; aspect < KP_ASPECT_COUNT; aspect++)
        aspects |= (unsigned)differs[aspect] << aspect;
    return aspects;
}

kp_changes kp_find_changes(const kp_inventory *before, const kp_inventory *after)
{
    const kp_pack_entry *earlier = before->contents.entries.items;
    size_t count = before->contents.entries.count;
    kp_table by_guid = {0};
    for (uint32_t i = 0; i < count; i++)
        kp_table_add(&by_guid, earlier[i].guid, i);
    bool *stays = kp_alloc(count, sizeof *stays);
    kp_changes changes = {0};
    KP_EACH (entry, &after->contents.entries) {
        uint32_t match = kp_table_get(&by_guid, entry->guid);
        kp_change change = {.after = entry};
        if (match != KP_NONE) {
            stays[match] = true;
            change.before = &earlier[match];
            change.aspects = compare(before, change.before, after, entry);
        }
        if (!change.before || change.aspects)
            KP_PUSH(&changes, change);
    }
    for (size_t i = 0; i < count; i++)
        if (!stays[i])
            KP_PUSH(&changes, (kp_change){.before = &earlier[i]});
    free(stays);
    kp_table_free(&by_guid);
    return changes;
}

void kp_pair_moves(kp_changes *changes, const kp_inventory *before, const kp_inventory *after)
{
    /* Chains of the removed assets that have the same bytes. They end at `changes->count`. */
    uint32_t end = (uint32_t)changes->count, *next = kp_alloc(end, sizeof *next);
    kp_table first = {0};
    for (uint32_t i = end; i > 0 && !changes->items[i - 1].after; i--) {
        const kp_payload *gone =
            &kp_stock_of(before, changes->items[i - 1].before)->prepared.payload;
        next[i - 1] = kp_table_add(&first, gone->digest.low, end);
        if (gone->size || changes->items[i - 1].before->is_in_atlas)
            kp_table_set(&first, gone->digest.low, i - 1);
    }
    size_t kept = 0;
    KP_EACH (change, changes) {
        if (change->after && !change->before) {
            uint64_t key = kp_stock_of(after, change->after)->prepared.payload.digest.low;
            uint32_t match = kp_table_get(&first, key);
            if (match < end && changes->items[match].before) {
                kp_table_set(&first, key, next[match]);
                change->before = changes->items[match].before;
                change->aspects = compare(before, change->before, after, change->after);
                changes->items[match].before = NULL;
            }
        }
        if (change->before || change->after)
            changes->items[kept++] = *change;
    }
    changes->count = kept;
    kp_table_free(&first);
    free(next);
}
