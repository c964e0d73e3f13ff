/* Decides which files must stay. Whatever is left can be deleted without changing a pack. */
#include "packager/audit/steps.h"
#include "packager/catalog/select.h"
#include "packager/plan/sources.h"

#include <string.h>

static void use(kp_findings *f, uint32_t asset, kp_use reason)
{
    if (asset != KP_NONE && f->usage[asset].use < reason)
        f->usage[asset].use = (uint8_t)reason;
}

static void use_weakly(kp_findings *f, uint64_t guid, uint32_t from)
{
    uint32_t asset = kp_table_get(&f->catalog->asset_by_guid, guid);
    if (asset == KP_NONE || f->usage[asset].is_weak)
        return;
    f->usage[asset].is_weak = true;
    f->usage[asset].weak_from = from;
    use(f, asset, KP_USE_WEAK);
}

static void gather_code(kp_findings *f, const kp_plan *plan)
{
    KP_EACH (live, &plan->live) {
        kp_id id = live->id;
        if (id.kind == KP_ID_WEAK) {
            use_weakly(f, id.guid, KP_NONE);
            id.kind = KP_ID_STRONG;
        }
        uint64_t key = kp_record_check(id.guid, id.kind);
        if (kp_table_get(&f->seen, key) == KP_NONE) {
            kp_table_add(&f->seen, key, 0);
            KP_PUSH(&f->live_ids, id);
        }
    }
}

void kp_gather_uses(kp_findings *f, const kp_replay *replay, const kp_plan_facts *facts)
{
    const kp_plan *plan = &replay->plan;
    size_t count = f->catalog->assets.count;
    bool *read = kp_alloc(count, sizeof *read);
    kp_mark_used_sources(plan, read);
    gather_code(f, plan);
    for (uint32_t i = 0; i < count; i++) {
        use(f, i, read[i] ? KP_USE_READ : facts->found[i] ? KP_USE_FOUND : KP_USE_NONE);
        if (!kp_ships(plan, i))
            continue;
        use(f, i, KP_USE_SHIPPED);
        f->usage[i].sku_count++;
        f->usage[i].last_sku = (uint32_t)(plan->sku - f->project->skus.items);
        f->usage[i].stored = replay->packing.sizes[i].stored;
        kp_guids weak = kp_footer_weak(plan->footers[i]);
        KP_EACH (guid, &weak)
            use_weakly(f, *guid, i);
    }
    KP_EACH (gap, &plan->gaps)
        use(f, gap->asset, KP_USE_HOLE);
    free(read);
}

/* A tag has a symbol only while an asset has the tag. Pieces may go with the map that cuts them,
 * so one does not count unless it is in use itself. */
static bool is_held(const kp_findings *f, uint32_t tag)
{
    KP_EACH (asset, &f->catalog->tags.items[tag].assets)
        if (f->usage[*asset].use)
            return true;
    return false;
}

static void keep_tags(kp_findings *f, const kp_indices *tags)
{
    KP_EACH (tag, tags)
        if (is_held(f, *tag))
            return;
    KP_EACH (tag, tags)
        KP_EACH (asset, &f->catalog->tags.items[*tag].assets)
            use(f, *asset, KP_USE_SYMBOL);
}

static void keep_id(kp_findings *f, kp_id id)
{
    const kp_catalog *catalog = f->catalog;
    if (id.kind == KP_ID_STRONG) {
        use(f, kp_table_get(&catalog->asset_by_guid, id.guid), KP_USE_SYMBOL);
    } else if (id.kind == KP_ID_TAG) {
        uint32_t tag = kp_table_get(&catalog->tag_by_guid, id.guid);
        keep_tags(f, &(kp_indices){&tag, 1});
    } else if (id.kind == KP_ID_KEY) {
        keep_tags(f, &catalog->keys.items[kp_table_get(&catalog->key_by_guid, id.guid)].tags);
    }
}

static size_t plain_length(const kp_symbol *symbol)
{
    return strlen(symbol->text) - symbol->guid_digits - 1;
}

/* A symbol that ends in digits of its GUID loses them when its rivals go. */
static void keep_symbols(kp_findings *f)
{
    KP_EACH (id, &f->live_ids)
        keep_id(f, *id);
    if (!f->symbols)
        return;
    kp_pool contested = {0};
    KP_EACH (symbol, &f->symbols->all)
        if (symbol->guid_digits && !symbol->avoids_windows &&
            kp_table_get(&f->seen, kp_record_check(symbol->id.guid, symbol->id.kind)) != KP_NONE)
            kp_pool_add(&contested, symbol->text, plain_length(symbol));
    KP_EACH (symbol, &f->symbols->all)
        if (symbol->guid_digits &&
            kp_pool_find(&contested, symbol->text, plain_length(symbol)) != KP_NONE)
            keep_id(f, symbol->id);
    kp_pool_free(&contested);
}

static uint64_t identity_of(kp_stamp stamp)
{
    return kp_hash(&stamp, sizeof stamp);
}

static bool is_source_code(const kp_project *project, const kp_asset *asset)
{
    KP_EACH (sku, &project->skus)
        if (sku->code && kp_globs_select(&sku->sources, asset->path))
            return true;
    return false;
}

/* Deleting one name of a file may take the other with it, through a link. */
static void keep_same_files(kp_findings *f)
{
    const kp_asset *assets = f->catalog->assets.items;
    kp_table needed = {0};
    KP_EACH (path, &f->project->lua_files) {
        kp_stamp stamp;
        if (kp_look(*path, &stamp) == KP_FILE)
            kp_table_add(&needed, identity_of(stamp), 0);
    }
    for (uint32_t i = 0; i < f->catalog->assets.count; i++)
        if (f->usage[i].use || is_source_code(f->project, &assets[i]))
            kp_table_add(&needed, identity_of(assets[i].source->stamp), 0);
    for (uint32_t i = 0; i < f->catalog->assets.count; i++)
        if (!assets[i].piece &&
            kp_table_get(&needed, identity_of(assets[i].source->stamp)) != KP_NONE)
            use(f, i, KP_USE_SAME_FILE);
    kp_table_free(&needed);
}

/* Returns whether it kept any. */
static bool keep_cutters(kp_findings *f, bool *stays, bool *explained)
{
    size_t count = f->catalog->assets.count;
    bool any = false;
    for (uint32_t i = 0; i < count; i++)
        stays[i] = f->usage[i].use != KP_USE_NONE;
    kp_mark_cutters(f->catalog, stays, explained);
    for (uint32_t i = 0; i < count; i++) {
        any = any || (stays[i] && !f->usage[i].use);
        if (stays[i] && !f->usage[i].use)
            use(f, i, KP_USE_CUT);
    }
    return any;
}

bool *kp_settle_uses(kp_findings *f)
{
    const kp_catalog *catalog = f->catalog;
    bool *stays = kp_alloc(catalog->assets.count, sizeof *stays);
    bool *explained = kp_alloc(catalog->cuts.count, sizeof *explained);
    keep_symbols(f);
    do
        keep_same_files(f);
    while (keep_cutters(f, stays, explained));
    for (uint32_t i = 0; i < catalog->assets.count; i++) {
        const kp_piece *piece = catalog->assets.items[i].piece;
        if (piece)
            stays[i] = stays[piece->sheet] &&
                       (explained[piece->cut] || !catalog->cuts.items[piece->cut].source);
    }
    free(explained);
    return stays;
}
