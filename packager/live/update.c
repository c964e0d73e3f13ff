#include "packager/live/update.h"

#include "base/text.h"
#include "packager/formats/json.h"

bool kp_has_news(const kp_survey *survey, const kp_ledger *ledger)
{
    KP_EACH (now, &survey->versions.list)
        if (now->version != kp_published_of(ledger, now->guid).seen)
            return true;
    return false;
}

bool kp_draft_update(kp_draft *draft, size_t *count, const kp_survey *survey,
                     const kp_ledger *ledger, bool over_pack, kp_diag *diag)
{
    kp_pack_contents patch = survey->contents;
    patch.entries.items = NULL;
    patch.entries.count = patch.entries.capacity = 0;
    patch.holes = (kp_guids){0};
    patch.stacking = (kp_stacking){.kind = KEA_PACK_PATCH};
    KP_EACH (now, &survey->versions.list) {
        kp_published published = kp_published_of(ledger, now->guid);
        if (now->version == (over_pack ? published.packed : published.seen))
            continue;
        if (now->entry)
            KP_PUSH(&patch.entries, *now->entry);
        else if (now->version == KP_HOLE_VERSION)
            KP_PUSH(&patch.holes, now->guid);
        else
            KP_PUSH(&patch.stacking.removed, now->guid);
    }
    KP_SORT(&patch.holes, kp_compare_guids);
    KP_SORT(&patch.stacking.removed, kp_compare_guids);
    *count = patch.entries.count + patch.holes.count + patch.stacking.removed.count;
    bool ok = kp_draft_pack(draft, &patch, survey->payloads, diag);
    free(patch.entries.items);
    free(patch.holes.items);
    free(patch.stacking.removed.items);
    return ok;
}

/* Frees the list. */
static json_t *sorted_names(kp_strings *names)
{
    json_t *list = json_array();
    KP_SORT(names, kp_compare_strings);
    KP_EACH (name, names)
        json_array_append_new(list, kp_json_text(*name));
    free(names->items);
    return list;
}

json_t *kp_record_update(kp_ledger *ledger, const kp_survey *survey, bool is_packed,
                         uint64_t written)
{
    kp_strings changed = {0}, removed = {0};
    KP_EACH (now, &survey->versions.list) {
        kp_published published = kp_published_of(ledger, now->guid);
        if (now->entry && now->version != published.seen)
            KP_PUSH(&changed, now->entry->name);
        else if (!now->entry && kp_is_asset_version(published.seen))
            KP_PUSH(&removed, published.name);
    }
    json_t *result = json_pack("{ss so so}", "event", "updated", "changed", sorted_names(&changed),
                               "removed", sorted_names(&removed));
    kp_record_versions(ledger, &survey->versions, is_packed);
    json_object_set_new(result, "assets", json_integer((json_int_t)ledger->asset_count));
    json_object_set_new(result, "bytes", json_integer((json_int_t)written));
    return result;
}
