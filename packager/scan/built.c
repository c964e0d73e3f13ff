#include "packager/scan/built.h"

#include "base/text.h"
#include "packager/catalog/build_input.h"
#include "packager/catalog/imports.h"
#include "packager/catalog/maps.h"

static void add_need(kp_scan *scan, const char *name, kp_place place)
{
    kp_strings names = {kp_arena_copy(&scan->arena, &name, 1, sizeof name), 1};
    KP_PUSH(&scan->references, (kp_reference){.kind = KP_NEEDS, .names = names, .place = place});
}

/* A map holds the names as they are written, and the game would look those up. */
static bool check_not_renamed(const kp_catalog *catalog, const kp_import_need *need, kp_diag *diag)
{
    uint32_t index = catalog->has_renames ? kp_find_asset(catalog, need->name) : KP_NONE;
    const char *name = index == KP_NONE ? NULL : catalog->assets.items[index].new_name;
    if (!name || kp_equal_folded(name, need->name))
        return true;
    kp_fail(diag, kp_place_by_path(catalog, need->place), "the map names '%s', which ships as '%s'",
            need->name, name);
    return kp_cure(diag, "write the new name in the map, or drop the cooker's `rename`");
}

static bool add_imported(const kp_catalog *catalog, const kp_imported *imported, kp_scan *scan,
                         kp_diag *diag)
{
    kp_diag_copy(diag, &imported->messages);
    if (!imported->is_whole || !kp_check_map_cuts(catalog, &imported->import, diag))
        return false;
    KP_EACH (need, &imported->import.needs) {
        if (!check_not_renamed(catalog, need, diag))
            return false;
        add_need(scan, need->name, kp_place_by_path(catalog, need->place));
    }
    return true;
}

bool kp_scan_cooked(const kp_catalog *catalog, uint32_t index, kp_scan *scan, kp_diag *diag)
{
    if (kp_type_of(catalog->assets.items[index].type)->import)
        return add_imported(catalog, kp_import_of(catalog, index), scan, diag);
    kp_type_references found = {0};
    bool ok = kp_type_references_of(catalog, index, &found, diag);
    KP_EACH (reference, &found)
        add_need(scan, reference->name, reference->place);
    free(found.items);
    return ok;
}

bool kp_try_scanning_cooked(const kp_catalog *catalog, uint32_t index, kp_diag *diag)
{
    kp_scan scan = {0};
    bool ok = kp_scan_cooked(catalog, index, &scan, diag);
    kp_free_scan(&scan);
    return ok;
}
