/* The project's tags, and the game's query for them. */
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"
#include "packager/store/search.h"

#include <string.h>

enum { MOST_WINNERS = 1000 };

bool kp_answer_tags(kp_exchange *x)
{
    kp_tag_uses uses = kp_list_tags(x->editor->view.catalog);
    json_t *list = json_array();
    KP_EACH (use, &uses)
        kp_json_push(list, json_pack("{so so so sb}", "key", kp_json_text(use->key), "value",
                                     kp_json_text(use->value), "assets", kp_json_count(use->assets),
                                     "declared", use->is_declared));
    free(uses.items);
    x->json = json_pack("{so}", "tags", list);
    return true;
}

static bool read_query(kp_exchange *x, kp_query *query)
{
    kp_strings tags;
    if (!kp_required_list(x, "tags", 1, &tags))
        return false;
    KP_EACH (tag, &tags) {
        const char *equals = strchr(*tag, '=');
        if (!equals)
            return kp_fail(&x->diag, KP_NOWHERE, "'%s' needs a value: KEY=VALUE", *tag);
        const char *key = kp_arena_slice(&x->arena, *tag, (size_t)(equals - *tag));
        KP_PUSH(&query->tags, (kp_tag_spelling){key, equals + 1});
    }
    const char *type = kp_optional_text(x, "type");
    query->type = type ? kp_type_named(type)->number : 0;
    return !type || query->type || kp_fail(&x->diag, KP_NOWHERE, "there is no type '%s'", type);
}

/* What a SKU does not ship is not in the game's pack, so it cannot win. */
static bool bar_the_rest(kp_exchange *x, const char *name, kp_query *query)
{
    const kp_view *view = &x->editor->view;
    if (kp_is_view_broken(view))
        return kp_refuse(x, KP_HTTP_CONFLICT, "the project has errors, so no SKU can be planned");
    const kp_sku *sku = kp_find_sku(view->workspace.project, name, &x->diag);
    if (!sku)
        return false;
    const kp_sku_view *known = kp_view_of_sku(x->editor, sku);
    if (known->state == KP_SKU_UNKNOWN) {
        kp_diag_copy(&x->diag, &known->notes);
        x->failure = KP_HTTP_CONFLICT;
        return false;
    }
    uint8_t *bars = kp_arena_bytes(&x->arena, view->catalog->assets.count + 1);
    for (uint32_t asset = 0; asset < view->catalog->assets.count; asset++)
        bars[asset] = !kp_ships(&known->replay.plan, asset);
    query->bars = bars;
    return true;
}

static size_t count_matched(const kp_catalog *catalog, const kp_query *query, uint32_t asset)
{
    size_t count = 0;
    KP_EACH (held, &catalog->assets.items[asset].tags) {
        bool is_wanted = false;
        KP_EACH (tag, &query->tags)
            is_wanted |= kea_pair_guid(tag->key, tag->value) == catalog->tags.items[*held].guid;
        count += is_wanted;
    }
    return count;
}

bool kp_answer_match(kp_exchange *x)
{
    kp_catalog *catalog = x->editor->view.catalog;
    const char *sku = kp_optional_text(x, "sku");
    kp_query query = {0};
    kp_indices found = {0};
    bool ok = read_query(x, &query) && (!sku || bar_the_rest(x, sku, &query)) &&
              kp_search_best(catalog, &query, &found, &x->diag);
    json_t *winners = json_array();
    for (size_t i = 0; i < found.count && i < MOST_WINNERS; i++)
        kp_json_push(winners, kp_json_text(catalog->assets.items[found.items[i]].name));
    size_t matched = found.count ? count_matched(catalog, &query, found.items[0]) : 0;
    x->json = json_pack("{so so so}", "winners", winners, "count", kp_json_count(found.count),
                        "matched", kp_json_count(matched));
    free(found.items);
    free(query.tags.items);
    return ok;
}
