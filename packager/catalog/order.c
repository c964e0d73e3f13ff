/* Puts the assets in order, and makes sure that each has a GUID of its own. */
#include "base/text.h"
#include "packager/catalog/stages.h"

#include <inttypes.h>

static int compare_assets(const void *left, const void *right)
{
    const kp_asset *a = left, *b = right;
    int order = kp_compare_folded(a->name, b->name, SIZE_MAX);
    return order ? order : strcmp(a->path, b->path);
}

static void report_clash(const kp_asset *a, const kp_asset *b, kp_place place, kp_diag *diag)
{
    if (a->piece || b->piece) {
        kp_fail(diag, KP_IN(a->piece ? a->path : b->path),
                "the piece '%s' has the same name or GUID as '%s'", (a->piece ? a : b)->name,
                (a->piece ? b : a)->name);
        kp_cure(diag, "rename the frame or the file");
        return;
    }
    if (kp_equal(a->name, b->name))
        kp_fail(diag, place, "two files have the name '%s'", a->name);
    else
        kp_fail(diag, place, "'%s' and '%s' have one GUID, %016" PRIx64 "%s", a->name, b->name,
                a->guid, kp_equal_folded(a->name, b->name) ? ", since case is ignored" : "");
    kp_detail(diag, "%s", a->path);
    kp_detail(diag, "%s", b->path);
    kp_cure(diag, "rename or remove one; two asset folders can be kept apart with `at`");
}

bool kp_index_assets(kp_catalog *catalog, kp_place place, kp_diag *diag)
{
    if (catalog->asset_by_guid.count == catalog->assets.count)
        return true;
    size_t errors = diag->errors;
    KP_SORT(&catalog->assets, compare_assets);
    kp_table_free(&catalog->asset_by_guid);
    kp_table_reserve(&catalog->asset_by_guid, catalog->assets.count);
    for (uint32_t i = 0; i < catalog->assets.count; i++) {
        const kp_asset *asset = &catalog->assets.items[i];
        uint32_t first = kp_table_add(&catalog->asset_by_guid, asset->guid, i);
        if (first != i)
            report_clash(&catalog->assets.items[first], asset, place, diag);
    }
    KP_EACH (asset, &catalog->assets)
        if (asset->piece)
            asset->piece->sheet =
                kp_table_get(&catalog->asset_by_guid, catalog->cuts.items[asset->piece->cut].image);
    return diag->errors == errors;
}
