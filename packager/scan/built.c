#include "packager/scan/built.h"

#include "packager/catalog/build_input.h"
#include "packager/catalog/imports.h"
#include "packager/catalog/maps.h"

static void add_need(kp_scan *scan, const char *name, kp_place place)
{
    kp_strings names = {kp_arena_copy(&scan->arena, &name, 1, sizeof name), 1};
    KP_PUSH(&scan->references, (kp_reference){.kind = KP_NEEDS, .names = names, .place = place});
}

static bool add_imported(const kp_catalog *catalog, const kp_imported *imported, kp_scan *scan,
                         kp_diag *diag)
{
    kp_diag_copy(diag, &imported->messages);
    if (!imported->is_whole || !kp_check_map_cuts(catalog, &imported->import, diag))
        return false;
    KP_EACH (need, &imported->import.needs)
        add_need(scan, need->name, kp_place_by_path(catalog, need->place));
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
