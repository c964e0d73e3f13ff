#include "packager/workspace/addons.h"

#include "base/text.h"
#include "packager/formats/bytes.h"
#include "packager/plan/replay.h"
#include "packager/read/needs.h"

/* A patch that has the add-on among its bases answers for that one's assets too. */
static bool goes_beside(const kp_addon *addon, const kp_sku *addon_sku, const kp_reader *bases,
                        const kp_sku *patch_sku)
{
    if (kp_is_mounted(bases, kp_load_digest(addon->reader.info.fingerprint)))
        return false;
    KP_EACH (base, &addon_sku->base)
        if (addon->stacking.any_base && kp_equal_or_null(base->sku, patch_sku->name))
            return true;
    return addon->stacking.bases.count && kp_is_mounted(bases, addon->stacking.bases.items[0]);
}

static bool is_dropped(const kp_plan *plan, uint64_t guid)
{
    uint32_t asset = kp_table_get(&plan->catalog->asset_by_guid, guid);
    if (asset != KP_NONE && kp_ships(plan, asset))
        return false;
    KP_EACH (gap, &plan->gaps)
        if (gap->guid == guid)
            return false;
    return true;
}

static void warn_of_removed(const kp_plan *plan, const kp_addon *addon, const kp_reader *bases,
                            kp_diag *diag)
{
    kea_asset asset;
    KP_EACH (guid, &addon->taken) {
        if (kea_find_guid(bases->pack, *guid, &asset) != KEA_OK || !is_dropped(plan, *guid))
            continue;
        kp_label label = kp_label_of(bases, *guid);
        kp_warn(diag, plan->sku->place, "this patch removes '%s', which the add-on %s needs",
                kp_label_text(&label), addon->reader.path);
        kp_cure(diag, "list the add-on in `supports`, or build it again over the patch");
        return;
    }
}

void kp_warn_of_broken_addons(const kp_ship_request *request, kp_diag *diag)
{
    const kp_plan *plan = request->plan;
    if (!plan->sku->patch || !request->bases.count)
        return;
    kp_arena arena = {0};
    kp_diag ignored = {0}; /* kp_ship reports a bad base */
    KP_EACH (sku, &plan->project->skus) {
        const char *path = sku->patch ? NULL : kp_last_pack_of(plan->catalog, sku, &arena);
        kp_addon addon = {0};
        kp_reader bases = {0};
        if (path && kp_open_addon(&addon, path, &ignored) &&
            kp_reader_open_stack(&bases, &request->bases, true, &ignored) &&
            goes_beside(&addon, sku, &bases, plan->sku))
            warn_of_removed(plan, &addon, &bases, diag);
        kp_reader_close(&bases);
        kp_close_addon(&addon);
    }
    kp_diag_free(&ignored);
    kp_arena_free(&arena);
}
