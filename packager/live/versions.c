#include "packager/live/versions.h"

#include "base/text.h"
#include "packager/diff/changes.h"

#include <string.h>

static void set(kp_versions *versions, kp_version version)
{
    uint32_t at = kp_table_add(&versions->by_guid, version.guid, (uint32_t)versions->list.count);
    if (at == versions->list.count)
        KP_PUSH(&versions->list, version);
    versions->list.items[at] = version;
}

void kp_set_version(kp_versions *versions, uint64_t guid, uint64_t version)
{
    set(versions, (kp_version){guid, version});
}

static uint64_t version_of(const kp_pack_contents *contents, const kp_pack_entry *entry,
                           const kp_prepared *prepared)
{
    kp_digest digest = kp_digest_tags(contents, entry);
    kp_footer footer = entry->footer;
    uint64_t facts[] = {prepared->payload.digest.low, prepared->payload.digest.high, prepared->type,
                        footer.need_count};
    size_t references = (size_t)footer.need_count + footer.weak_count;
    KP_DIGEST_VALUE(&digest, facts);
    KP_DIGEST_VALUE(&digest, prepared->info);
    KP_DIGEST_VALUE(&digest, prepared->place);
    if (references)
        kp_digest_add(&digest, footer.guids, references * sizeof *footer.guids);
    if (contents->names)
        kp_digest_add_string(&digest, entry->name);
    return digest.low | (KP_HOLE_VERSION + 1);
}

void kp_set_assets(kp_versions *versions, const kp_pack_contents *contents,
                   kp_payload_source payloads)
{
    KP_EACH (entry, &contents->entries) {
        kp_prepared prepared = payloads.describe(payloads.context, entry);
        set(versions, (kp_version){entry->guid, version_of(contents, entry, &prepared), entry});
    }
}

void kp_free_versions(kp_versions *versions)
{
    free(versions->list.items);
    kp_table_free(&versions->by_guid);
    *versions = (kp_versions){0};
}

kp_published kp_published_of(const kp_ledger *ledger, uint64_t guid)
{
    uint32_t at = kp_table_get(&ledger->by_guid, guid);
    return at == KP_NONE ? (kp_published){0} : ledger->rows.items[at];
}

static void set_updated(kp_ledger *ledger, uint64_t guid, bool is_updated)
{
    kp_guids *updated = &ledger->updated;
    uint32_t at = kp_table_get(&ledger->updated_by_guid, guid);
    if (is_updated && at == KP_NONE) {
        kp_table_add(&ledger->updated_by_guid, guid, (uint32_t)updated->count);
        KP_PUSH(updated, guid);
    } else if (!is_updated && at != KP_NONE) {
        updated->items[at] = updated->items[--updated->count];
        kp_table_set(&ledger->updated_by_guid, updated->items[at], at);
        kp_table_remove(&ledger->updated_by_guid, guid);
    }
}

static void remove_row(kp_ledger *ledger, kp_published *row)
{
    uint64_t guid = row->guid;
    free(row->name);
    *row = ledger->rows.items[--ledger->rows.count];
    kp_table_set(&ledger->by_guid, row->guid, (uint32_t)(row - ledger->rows.items));
    kp_table_remove(&ledger->by_guid, guid);
}

static void take_entry(kp_published *row, const kp_pack_entry *entry)
{
    if (kp_equal_or_null(row->name, entry->name))
        return;
    size_t size = strlen(entry->name) + 1;
    free(row->name);
    row->name = memcpy(kp_alloc(size, 1), entry->name, size);
}

void kp_record_versions(kp_ledger *ledger, const kp_versions *versions, bool are_packed)
{
    KP_EACH (now, &versions->list) {
        uint32_t at = kp_table_add(&ledger->by_guid, now->guid, (uint32_t)ledger->rows.count);
        if (at == ledger->rows.count)
            KP_PUSH(&ledger->rows, (kp_published){now->guid});
        kp_published *row = &ledger->rows.items[at];
        ledger->asset_count += kp_is_asset_version(now->version);
        ledger->asset_count -= kp_is_asset_version(row->seen);
        row->seen = now->version;
        row->packed = are_packed ? now->version : row->packed;
        if (now->entry)
            take_entry(row, now->entry);
        set_updated(ledger, row->guid, row->seen != row->packed);
        if (row->seen == KP_NO_VERSION && row->packed == KP_NO_VERSION)
            remove_row(ledger, row);
    }
}

void kp_free_ledger(kp_ledger *ledger)
{
    KP_EACH (row, &ledger->rows)
        free(row->name);
    free(ledger->rows.items);
    free(ledger->updated.items);
    kp_table_free(&ledger->by_guid);
    kp_table_free(&ledger->updated_by_guid);
    *ledger = (kp_ledger){0};
}
