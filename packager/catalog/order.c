/* Puts the assets in order, and makes sure that each has a GUID of its own. */
#include "base/text.h"
#include "packager/catalog/finder.h"
#include "packager/catalog/select.h"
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
    kp_reset_finder(catalog);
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

/* Only two asset folders can bring this about, and such a pack could not be extracted. */
static void check_files_as_folders(const kp_catalog *catalog, kp_place place, kp_diag *diag)
{
    kp_buffer folder = {0};
    KP_EACH (asset, &catalog->assets) {
        uint32_t first, end;
        kp_truncate(&folder, 0);
        kp_append_format(&folder, "%s/", asset->name);
        kp_prefix_range(catalog, folder.data, &first, &end);
        if (first == end)
            continue;
        kp_fail(diag, place, "'%s' is both a file and a folder", asset->name);
        kp_detail(diag, "%s", asset->path);
        kp_detail(diag, "%s", catalog->assets.items[first].path);
        kp_cure(diag, "rename one; two asset folders can be kept apart with `at`");
    }
    kp_buffer_free(&folder);
}

bool kp_order_files(kp_catalog *catalog, const kp_project *project, kp_diag *diag)
{
    size_t errors = diag->errors;
    catalog->assets.items =
        kp_grow(NULL, &catalog->assets.capacity, catalog->sources->count, sizeof(kp_asset));
    KP_EACH (source, &catalog->sources->files)
        if (source->name)
            KP_PUSH(&catalog->assets, (kp_asset){source->name, source->path, source, source->guid,
                                                 .has_ids = true, .is_scanned = true});
    KP_EACH (name, &catalog->sources->dangling)
        KP_PUSH(&catalog->dangling, *name);
    kp_index_assets(catalog, project->place, diag);
    if (project->folders.count > 1)
        check_files_as_folders(catalog, project->place, diag);
    return diag->errors == errors;
}
