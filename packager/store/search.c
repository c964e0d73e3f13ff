#include "packager/store/search.h"

#include "base/text.h"
#include "packager/catalog/select.h"

static bool is_candidate(kp_catalog *catalog, const kp_query *query, uint32_t asset, kp_diag *diag)
{
    kp_selector by_type = {.type = query->type};
    return !(query->bars && query->bars[asset]) &&
           (!query->names.count || kp_picked_by(catalog, &query->names, asset, diag)) &&
           kp_picked_by(catalog, &(kp_selection){&by_type, 1}, asset, diag);
}

bool kp_search(kp_catalog *catalog, const kp_query *query, kp_indices *found, kp_diag *diag)
{
    size_t errors = diag->errors;
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++) {
        bool has_all = true;
        KP_EACH (tag, &query->tags)
            has_all &= tag->value ? kp_has_value(catalog, asset,
                                                 &(kp_tag_values){tag->key, {&tag->value, 1}})
                                  : kp_has_key(catalog, asset, tag->key);
        if (has_all && is_candidate(catalog, query, asset, diag))
            KP_PUSH(found, asset);
    }
    return diag->errors == errors;
}

bool kp_search_best(kp_catalog *catalog, const kp_query *query, kp_indices *found, kp_diag *diag)
{
    kea_tags wanted = {0};
    KP_EACH (tag, &query->tags)
        if (kea_tags_add_weak(&wanted, tag->key, tag->value) != KEA_OK)
            return kp_fail(diag, KP_NOWHERE, "a game's query holds at most %d tags", KEA_MOST_TAGS);
    size_t errors = diag->errors, best = 1;
    kp_guids winners = {0};
    for (uint32_t asset = 0; asset < catalog->assets.count; asset++) {
        size_t matched = 0;
        KP_EACH (tag, &catalog->assets.items[asset].tags)
            for (uint32_t i = 0; i < wanted.count; i++)
                matched += wanted.pairs[i] == catalog->tags.items[*tag].guid;
        if (matched < best || !is_candidate(catalog, query, asset, diag))
            continue;
        if (matched > best)
            winners.count = 0;
        best = matched;
        KP_PUSH(&winners, catalog->assets.items[asset].guid);
    }
    KP_SORT(&winners, kp_compare_guids);
    KP_EACH (guid, &winners)
        KP_PUSH(found, kp_table_get(&catalog->asset_by_guid, *guid));
    free(winners.items);
    return diag->errors == errors;
}

static int compare_uses(const void *left, const void *right)
{
    const kp_tag_use *a = left, *b = right;
    int order = kp_compare_folded(a->key, b->key, SIZE_MAX);
    return order || !a->value || !b->value ? order : strcmp(a->value, b->value);
}

kp_tag_uses kp_list_tags(const kp_catalog *catalog)
{
    kp_tag_uses uses = {0};
    KP_EACH (key, &catalog->keys) {
        bool is_declared = kp_table_get(&catalog->declared_keys, key->guid) != KP_NONE;
        if (is_declared && !key->tags.count)
            KP_PUSH(&uses, (kp_tag_use){key->name, NULL, 0, true});
        KP_EACH (index, &key->tags) {
            const kp_tag *tag = &catalog->tags.items[*index];
            KP_PUSH(&uses, (kp_tag_use){key->name, tag->value, tag->assets.count, is_declared});
        }
    }
    KP_SORT(&uses, compare_uses);
    return uses;
}
