/* Turns a SKU's live IDs and `keep` into the roots of its graph. */
#include "packager/catalog/select.h"
#include "packager/plan/steps.h"

void kp_add_plan_root(kp_plan *plan, kp_root root)
{
    if (plan->bars[root.asset] != KP_UNBARRED)
        return;
    kp_add_root(&plan->graph, root.asset, (uint32_t)plan->roots.count);
    KP_PUSH(&plan->roots, root);
}

static void add_set(kp_plan *plan, const kp_indices *assets, const kp_live_id *live)
{
    KP_EACH (asset, assets)
        kp_add_plan_root(plan, (kp_root){*asset, live});
}

static void add_type(kp_plan *plan, const kp_live_id *live, kp_diag *diag)
{
    kp_selector selector = {.type = (uint32_t)live->id.guid};
    kp_indices assets = {0};
    kp_select(plan->catalog, &(kp_selection){&selector, 1}, &assets, diag);
    add_set(plan, &assets, live);
    free(assets.items);
    kp_add_dangling_gaps(plan, &(kp_selection){&selector, 1},
                         (kp_gap){.from = KP_NONE, .root = {KP_NONE, live}});
}

/* `value` is NULL for any value of the key. */
static void add_dangling_of_tag(kp_plan *plan, const kp_live_id *live, uint32_t key,
                                const char *value)
{
    kp_tag_values wanted = {plan->catalog->keys.items[key].name, {&value, value ? 1 : 0}};
    kp_selector selector = {.tags = {&wanted, 1}};
    kp_add_dangling_gaps(plan, &(kp_selection){&selector, 1},
                         (kp_gap){.from = KP_NONE, .root = {KP_NONE, live}});
}

/* kp_find_live_ids has made sure that the catalog has each of these. */
static void add_live(kp_plan *plan, const kp_live_id *live, kp_diag *diag)
{
    const kp_catalog *catalog = plan->catalog;
    uint64_t guid = live->id.guid;
    if (live->id.kind == KP_ID_STRONG) {
        kp_root root = {kp_table_get(&catalog->asset_by_guid, guid), live};
        kp_add_gap_if_barred(plan, (kp_gap){.asset = root.asset, .from = KP_NONE, .root = root});
        kp_add_plan_root(plan, root);
    } else if (live->id.kind == KP_ID_TAG) {
        const kp_tag *tag = &catalog->tags.items[kp_table_get(&catalog->tag_by_guid, guid)];
        add_set(plan, &tag->assets, live);
        add_dangling_of_tag(plan, live, tag->key, tag->value);
    } else if (live->id.kind == KP_ID_KEY) {
        uint32_t key = kp_table_get(&catalog->key_by_guid, guid);
        KP_EACH (tag, &catalog->keys.items[key].tags)
            add_set(plan, &catalog->tags.items[*tag].assets, live);
        add_dangling_of_tag(plan, live, key, NULL);
    } else if (live->id.kind == KP_ID_TYPE) {
        add_type(plan, live, diag);
    } else if (live->id.kind == KP_ID_SET) {
        const kp_asset_set *set = &catalog->sets.items[kp_table_get(&catalog->set_by_guid, guid)];
        add_set(plan, &set->assets, live);
        kp_add_dangling_gaps(plan, &set->declared->selection,
                             (kp_gap){.from = KP_NONE, .root = {KP_NONE, live}});
    }
}

void kp_find_roots(kp_plan *plan, kp_diag *diag)
{
    KP_EACH (live, &plan->live)
        add_live(plan, live, diag);

    const kp_selection *keep = &plan->sku->keep;
    kp_indices kept = {0};
    kp_select(plan->catalog, keep, &kept, diag);
    KP_EACH (asset, &kept)
        kp_add_plan_root(
            plan, (kp_root){*asset, .keep = kp_picked_by(plan->catalog, keep, *asset, diag)});
    free(kept.items);
    kp_add_dangling_gaps(plan, keep, (kp_gap){.from = KP_NONE, .place = plan->sku->place});
}
