/* Finds the members of each `set`. */
#include "packager/catalog/select.h"
#include "packager/catalog/stages.h"

#include <inttypes.h>

bool kp_select_sets(kp_catalog *catalog, kp_diag *diag)
{
    size_t errors = diag->errors;
    KP_EACH (declared, &catalog->project->sets) {
        kp_asset_set set = {declared, kp_arena_format(&catalog->arena, "%016" PRIx64,
                                                      kea_key_guid(declared->name))};
        set.guid = kea_pair_guid(KEA_SET_KEY, set.value);
        uint32_t number = (uint32_t)catalog->sets.count;
        if (kp_table_add(&catalog->set_by_guid, set.guid, number) != number) {
            kp_fail(diag, declared->place, "'%s' has the same GUID as another set", declared->name);
            kp_cure(diag, "rename it");
        }
        kp_check_selection(catalog, &declared->selection, "set", diag);
        kp_select(catalog, &declared->selection, &set.assets, diag);
        KP_PUSH(&catalog->sets, set);
    }
    return diag->errors == errors;
}
