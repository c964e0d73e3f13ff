/* What a plan takes from finished packs: the needs of the add-ons that its SKU supports, and the
 * assets of an add-on's bases. */
#include "packager/plan/other_packs.h"

#include "packager/plan/steps.h"
#include "packager/read/needs.h"
#include "packager/scan/resolve.h"

#include <inttypes.h>

typedef KP_ARRAY(kp_addon) addons;

/* Whether it comes from another add-on that this one stands on. */
static bool is_from_addon(const addons *all, const kp_addon *taker, uint64_t guid)
{
    kea_asset asset;
    KP_EACH (other, all)
        KP_EACH (base, &taker->stacking.bases)
            if (kp_is_mounted(&other->reader, *base) &&
                kea_find_guid(other->reader.pack, guid, &asset) == KEA_OK)
                return true;
    return false;
}

static void support(kp_plan *plan, const kp_base *addon, uint64_t guid, kp_diag *diag)
{
    kp_root root = {kp_table_get(&plan->catalog->asset_by_guid, guid), .supported = addon};
    kp_gap gap = {
        .guid = guid, .asset = root.asset, .from = KP_NONE, .root = root, .place = addon->place};
    if (root.asset != KP_NONE) {
        const kp_asset *asset = &plan->catalog->assets.items[root.asset];
        if (asset->guid != guid) {
            kp_fail(diag, addon->place, "the add-on '%s' needs '%s', which now ships as '%s'",
                    addon->path, asset->name, asset->new_name);
            kp_cure(diag, "pack the add-on again, or drop the cooker's `rename`");
        }
        kp_add_gap_if_barred(plan, gap);
        kp_add_plan_root(plan, root);
        return;
    }
    const char *waiver = kp_waiver_of_guid(plan->project, guid);
    gap.name = waiver ? waiver : kp_arena_format(&plan->arena, "GUID %016" PRIx64, guid);
    gap.written = gap.name;
    kp_add_missing_gap(plan, gap, waiver != NULL);
}

static bool open_supported(const kp_base *file, kp_addon *addon, kp_diag *diag)
{
    if (kp_look(file->path, NULL) != KP_ABSENT)
        return kp_open_addon(addon, file->path, diag);
    kp_fail(diag, file->place, "the add-on '%s' in `supports` does not exist", file->path);
    return kp_cure(diag, "give its path from the project's folder");
}

void kp_find_supported_roots(kp_plan *plan, kp_diag *diag)
{
    addons all = {0};
    bool ok = true;
    KP_EACH (file, &plan->sku->supports) {
        KP_PUSH(&all, (kp_addon){0});
        ok = open_supported(file, &all.items[all.count - 1], diag) && ok;
    }
    for (size_t i = 0; ok && i < all.count; i++)
        KP_EACH (guid, &all.items[i].taken)
            if (!is_from_addon(&all, &all.items[i], *guid))
                support(plan, &plan->sku->supports.items[i], *guid, diag);
    KP_EACH (addon, &all)
        kp_close_addon(addon);
    free(all.items);
}

bool kp_find_base_assets(kp_table *base_only, const kp_catalog *catalog, const kp_sku *sku,
                         const kp_strings *bases, kp_diag *diag)
{
    if (sku->patch || !bases->count)
        return true;
    kp_reader reader;
    kea_asset asset;
    bool ok = kp_reader_open_stack(&reader, bases, true, diag);
    for (size_t i = 0; ok && kea_asset_at(reader.pack, i, &asset) == KEA_OK; i++)
        if (kp_table_get(&catalog->asset_by_guid, asset.guid) == KP_NONE)
            kp_table_add(base_only, asset.guid,
                         kp_packed_of(&reader, &asset).part ? KP_IN_BASE_PART : KP_IN_BASE);
    kp_reader_close(&reader);
    return ok;
}
