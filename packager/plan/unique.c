/* Checks each rule's `unique`: no two of its assets may tie in a best match. */
#include "packager/catalog/select.h"
#include "packager/plan/plan.h"

/* Each choice of one value for every key is a query that the asset would win. */
enum { MOST_QUERIES = 4096, MOST_TIES = 20 };

/* Replaces each query by one for every value that the asset has for the key. */
static void widen(const kp_catalog *catalog, uint32_t asset, uint32_t key, kp_guids *queries)
{
    kp_guids wider = {0};
    KP_EACH (tag, &catalog->assets.items[asset].tags) {
        if (catalog->tags.items[*tag].key != key)
            continue;
        for (size_t i = 0; i < queries->count && wider.count <= MOST_QUERIES; i++) {
            uint64_t joined[] = {queries->items[i], catalog->tags.items[*tag].guid};
            KP_PUSH(&wider, kp_hash(joined, sizeof joined));
        }
    }
    if (wider.count) {
        free(queries->items);
        *queries = wider;
    }
}

static void report_tie(const kp_plan *plan, const kp_rule *rule, uint32_t first, uint32_t second,
                       kp_diag *diag)
{
    const kp_catalog *catalog = plan->catalog;
    kp_fail(diag, rule->place, "in SKU '%s', '%s' and '%s' tie on the keys that must be unique",
            plan->sku->name, catalog->assets.items[first].name, catalog->assets.items[second].name);
    KP_EACH (key, &rule->unique) {
        KP_EACH (index, &catalog->assets.items[first].tags) {
            const kp_tag *tag = &catalog->tags.items[*index];
            const char *value = tag->value;
            if (tag->key == kp_find_key(catalog, *key) &&
                kp_has_value(catalog, second, &(kp_tag_values){*key, {&value, 1}}))
                kp_detail(diag, "both have %s = \"%s\"", *key, value);
        }
    }
    kp_cure(diag, "tag them apart, or take one out");
}

static void check_rule(const kp_plan *plan, const kp_rule *rule, const kp_indices *picked,
                       kp_diag *diag)
{
    size_t errors = diag->errors;
    kp_table winners = {0};
    kp_guids queries = {0};
    KP_EACH (asset, picked) {
        if (plan->bars[*asset] != KP_UNBARRED || diag->errors - errors >= MOST_TIES)
            continue;
        queries.count = 0;
        KP_PUSH(&queries, 0);
        KP_EACH (key, &rule->unique)
            widen(plan->catalog, *asset, kp_find_key(plan->catalog, *key), &queries);
        if (queries.count > MOST_QUERIES) {
            kp_fail(diag, rule->place, "'%s' is past the limit of %d combinations of unique tags",
                    plan->catalog->assets.items[*asset].name, MOST_QUERIES);
            continue;
        }
        KP_EACH (query, &queries) {
            uint32_t first = *query ? kp_table_add(&winners, *query, *asset) : *asset;
            if (first != *asset) {
                report_tie(plan, rule, first, *asset, diag);
                break;
            }
        }
    }
    free(queries.items);
    kp_table_free(&winners);
}

void kp_check_unique(const kp_plan *plan, kp_diag *diag)
{
    kp_indices picked = {0};
    KP_EACH (rule, &plan->project->rules) {
        if (!rule->unique.count)
            continue;
        kp_select(plan->catalog, &rule->selection, &picked, diag);
        /* As when the rule was applied: pieces share their sheet's tags. */
        bool names_pieces = kp_rule_names_pieces(rule);
        size_t kept = 0;
        KP_EACH (asset, &picked)
            if (names_pieces || !plan->catalog->assets.items[*asset].piece)
                picked.items[kept++] = *asset;
        picked.count = kept;
        check_rule(plan, rule, &picked, diag);
    }
    free(picked.items);
}
