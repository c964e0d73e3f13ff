#include "packager/live/survey.h"

#include "packager/formats/image.h"
#include "packager/ship/budget.h"
#include "packager/ship/contents.h"

static uint64_t hash_holes(const kp_plan *plan)
{
    uint64_t sum = 0;
    KP_EACH (gap, &plan->gaps)
        sum += gap->name ? kea_mix(1, gap->guid) : 0;
    return sum;
}

static void set_all(kp_versions *versions, const kp_guids *guids, uint64_t version)
{
    KP_EACH (guid, guids)
        kp_set_version(versions, *guid, version);
}

/* One more asset or tag can double a table of the index, so that much is held back. */
static void weigh(kp_survey *survey, kp_diag *diag)
{
    const kp_plan *plan = survey->plan;
    const kp_catalog *catalog = plan->catalog;
    size_t tables = 2 * sizeof(uint32_t) * catalog->assets.count +
                    (size_t)4 * KEA_PAIR_SIZE * survey->contents.tags.count;
    survey->spare_bytes = INT64_MAX;
    KP_EACH (budget, &plan->sku->budget) {
        uint64_t used = kp_budget_used(plan, &survey->shipment.packing, budget, diag);
        int64_t spare = (int64_t)(budget->size - used - (budget->selection.count ? 0 : tables));
        survey->is_over_budget |= used > budget->size;
        survey->spare_bytes = spare < survey->spare_bytes ? spare : survey->spare_bytes;
    }
}

bool kp_survey_all(kp_survey *survey, const kp_workspace *workspace, const kp_ship_request *request,
                   const kp_ledger *ledger, kp_diag *diag)
{
    *survey = (kp_survey){request->plan, true, .mark = kp_mark_plan(workspace, request->plan)};
    if (!kp_try_shipping(&survey->shipment, request, diag))
        return false;
    const kp_inventory *inventory = &survey->shipment.inventory;
    survey->contents = inventory->contents;
    survey->payloads = inventory->stock
                           ? kp_inventory_payloads(inventory)
                           : kp_cached_payloads(kp_cache_of(request->plan->catalog->runner));
    KP_EACH (row, &ledger->rows)
        kp_set_version(&survey->versions, row->guid, KP_NO_VERSION);
    set_all(&survey->versions, &survey->contents.holes, KP_HOLE_VERSION);
    kp_set_assets(&survey->versions, &survey->contents, survey->payloads);
    if (survey->shipment.files.count)
        weigh(survey, diag);
    return true;
}

static void add_updated(kp_survey *survey, const kp_baseline *baseline, const kp_ledger *ledger,
                        kp_indices *assets, kp_indices *atlases)
{
    KP_EACH (guid, &ledger->updated) {
        uint64_t seen = kp_published_of(ledger, *guid).seen;
        uint32_t asset = kp_table_get(&survey->plan->catalog->asset_by_guid, *guid);
        if (!kp_is_asset_version(seen))
            kp_set_version(&survey->versions, *guid, seen);
        else if (asset != KP_NONE)
            KP_PUSH(assets, asset);
        else
            KP_PUSH(atlases, kp_atlas_number(&baseline->atlases, *guid));
    }
}

/* A piece is built from its sheet's file, whether or not the sheet ships. */
static void add_pieces(const kp_baseline *baseline, kp_indices *assets)
{
    for (size_t i = 0, count = assets->count; i < count; i++) {
        KP_EACH_LINK(piece, &baseline->pieces, assets->items[i])
        {
            KP_PUSH(assets, piece->value);
        }
    }
}

/* Adds the other assets of each atlas that is touched. Its pages are gone until they are laid out.
 */
static void add_atlases(kp_survey *survey, const kp_atlas_map *map, kp_indices *assets,
                        kp_indices *atlases)
{
    KP_EACH (index, assets) {
        const kp_asset *asset = &survey->plan->catalog->assets.items[*index];
        uint32_t atlas = kp_atlas_number(map, asset->guid);
        if (atlas != KP_NONE && kp_type_of(asset->type)->is_image)
            KP_PUSH(atlases, atlas);
    }
    KP_SORT_UNIQUE(atlases, kp_compare_indices);
    KP_EACH (atlas, atlases) {
        KP_EACH_LINK(member, &map->assets, *atlas)
        {
            KP_PUSH(assets, member->value);
        }
        KP_EACH (page, &map->pages)
            if (kp_atlas_number(map, *page) == *atlas)
                kp_set_version(&survey->versions, *page, KP_NO_VERSION);
    }
}

/* A pack spells a tag as its first asset does. And only a whole survey says what is wrong with a
 * file that an atlas selects but cannot take. */
static bool needs_whole_survey(const kp_plan *plan, const kp_baseline *baseline, uint32_t index,
                               const kp_published *published)
{
    const kp_asset *asset = &plan->catalog->assets.items[index];
    bool is_misfit =
        kp_atlas_number(&baseline->atlases, asset->guid) != KP_NONE &&
        !kp_type_of(asset->type)->is_image &&
        (asset->cook || (!kp_is_cooked_type(asset->type) && kp_has_image_extension(asset->name)));
    return kp_ships(plan, index) != kp_is_asset_version(published->seen) &&
           (is_misfit || (asset->tags.count && plan->catalog->spellings.count));
}

/* Leaves those that ship. */
static bool drop_unshipped(kp_survey *survey, const kp_baseline *baseline, const kp_ledger *ledger,
                           kp_indices *assets)
{
    const kp_plan *plan = survey->plan;
    size_t kept = 0;
    KP_SORT_UNIQUE(assets, kp_compare_indices);
    KP_EACH (asset, assets) {
        kp_published published = kp_published_of(ledger, plan->catalog->assets.items[*asset].guid);
        if (needs_whole_survey(plan, baseline, *asset, &published))
            return false;
        if (kp_ships(plan, *asset))
            assets->items[kept++] = *asset;
        else if (kp_is_asset_version(published.seen))
            kp_set_version(&survey->versions, published.guid, KP_NO_VERSION);
    }
    assets->count = kept;
    return true;
}

static bool survey_assets(kp_survey *survey, const kp_baseline *baseline, const kp_indices *assets,
                          kp_diag *diag)
{
    const kp_plan *plan = survey->plan;
    kp_pack_contents contents = kp_contents_of_some(plan, assets, baseline->tags, &survey->arena);
    if (hash_holes(plan) != baseline->holes_hash) {
        contents.holes = kp_plan_holes(plan, &contents, &survey->arena);
        set_all(&survey->versions, &baseline->holes, KP_NO_VERSION);
        set_all(&survey->versions, &contents.holes, KP_HOLE_VERSION);
    }
    if (!kp_stock_some(&survey->shipment, plan, &baseline->atlases, contents, diag))
        return false;
    survey->contents = survey->shipment.inventory.contents;
    survey->payloads = kp_inventory_payloads(&survey->shipment.inventory);
    kp_set_assets(&survey->versions, &survey->contents, survey->payloads);
    return true;
}

bool kp_survey_edits(kp_survey *survey, const kp_workspace *workspace, const kp_plan *plan,
                     const kp_baseline *baseline, const kp_ledger *ledger, bool with_updated,
                     kp_diag *diag)
{
    *survey = (kp_survey){plan, .mark = kp_mark_plan(workspace, plan)};
    kp_indices assets = {0}, atlases = {0};
    if (!kp_touched_since(workspace, plan, baseline->mark, &assets))
        return false;
    add_pieces(baseline, &assets);
    if (with_updated)
        add_updated(survey, baseline, ledger, &assets, &atlases);
    add_atlases(survey, &baseline->atlases, &assets, &atlases);
    bool ok = drop_unshipped(survey, baseline, ledger, &assets) &&
              survey_assets(survey, baseline, &assets, diag);
    free(assets.items);
    free(atlases.items);
    return ok;
}

void kp_free_survey(kp_survey *survey)
{
    kp_free_versions(&survey->versions);
    kp_free_shipment(&survey->shipment);
    kp_arena_free(&survey->arena);
    *survey = (kp_survey){0};
}

static void start_baseline(kp_baseline *baseline, const kp_survey *survey)
{
    const kp_catalog *catalog = survey->plan->catalog;
    kp_free_baseline(baseline);
    baseline->spare_bytes = survey->spare_bytes;
    kp_map_atlas_assets(&baseline->atlases, survey->plan);
    baseline->tags = kp_alloc(catalog->tags.count, sizeof *baseline->tags);
    for (size_t i = 0; i < catalog->tags.count; i++)
        baseline->tags[i] = survey->contents.tags.items[i];
    for (uint32_t i = 0; i < catalog->assets.count; i++)
        if (catalog->assets.items[i].piece)
            kp_add_link(&baseline->pieces, catalog->assets.items[i].piece->sheet, i);
}

void kp_advance_baseline(kp_baseline *baseline, const kp_survey *survey, uint64_t growth)
{
    if (survey->is_whole)
        start_baseline(baseline, survey);
    else
        baseline->spare_bytes -= (int64_t)growth;
    baseline->mark = survey->mark;
    kp_map_atlas_pages(&baseline->atlases, &survey->shipment);
    uint64_t holes_hash = hash_holes(survey->plan);
    if (holes_hash == baseline->holes_hash)
        return;
    baseline->holes_hash = holes_hash;
    baseline->holes.count = 0;
    KP_EACH (guid, &survey->contents.holes)
        KP_PUSH(&baseline->holes, *guid);
}

void kp_free_baseline(kp_baseline *baseline)
{
    free(baseline->tags);
    kp_free_links(&baseline->pieces);
    kp_free_atlas_map(&baseline->atlases);
    free(baseline->holes.items);
    memset(baseline, 0, sizeof *baseline);
}
