#include "mapparse/live_ids.h"

#include "mapparse/cross_check.h"
#include "mapparse/id_source.h"
#include "mapparse/imports.h"
#include "mapparse/libraries.h"
#include "mapparse/plugins.h"
#include "mapparse/scan.h"

static bool has_inputs(const kp_link *link, kp_diag *diag)
{
    if (link->executables.count > 0 || (link->trust_map && link->maps.count > 0))
        return true;
    if (link->maps.count == 0) {
        kp_fail(diag, KP_NOWHERE, "no executable was given, so the roots are unknown");
        return kp_cure(diag, "add --exe FILE, or set code = false in a SKU that has no program");
    }
    kp_fail(diag, KP_NOWHERE, "no executable was given, and an old map looks just like a new one");
    return kp_cure(diag, "add --exe FILE, or --trust-map if the map is surely from the last link");
}

static bool read_maps(const kp_link *link, const kp_id_names *names, kp_id_sources *sources,
                      kp_diag *diag)
{
    kp_map_use alone = link->allow_no_ids ? KP_MAP_LISTED : KP_MAP_TRUSTED;
    kp_map_use use = link->executables.count > 0 ? KP_MAP_CHECKED : alone;
    bool ok = true;
    KP_EACH (path, &link->maps) {
        kp_id_source source;
        ok = kp_read_map_ids(*path, use, names, &source, diag) && ok;
        KP_PUSH(sources, source);
    }
    return ok;
}

static bool read_executables(const kp_strings *paths, const kp_id_names *names,
                             kp_id_sources *sources, kp_diag *diag)
{
    bool ok = true;
    for (uint32_t i = 0; i < paths->count; i++)
        ok = kp_read_executable_ids(paths->items[i], i, names, sources, diag) && ok;
    return ok;
}

static bool check_stamps(const kp_link *link, const kp_id_sources *modules, kp_diag *diag)
{
    KP_EACH (module, modules) {
        if (module->dialect && !module->stamp && link->has_other_stamps) {
            kp_warn(diag, KP_IN(module->path),
                    "this map has no stamp, so it may be from a SKU with other defines than '%s'",
                    link->sku);
            kp_set_cure(diag, "add --exe FILE");
        }
        if (!link->sku || !module->stamp ||
            (module->stamp == link->stamp && !module->has_mixed_stamps))
            continue;
        kp_fail(diag, KP_IN(module->path),
                "this was compiled with other defines than those of SKU '%s'", link->sku);
        return kp_cure(diag,
                       "give that SKU's own program, or compile the game and its ID definitions "
                       "again with the flags from `keapack flags %s --cflags`",
                       link->sku);
    }
    return true;
}

/* NULL when no map shows which linker it was. */
static const kp_dialect *linker_of(const kp_id_source *module, const kp_id_sources *maps)
{
    KP_EACH (map, maps)
        if (map == module || (!module->dialect && kp_same_ids(&map->ids, &module->ids)))
            return map->dialect;
    return NULL;
}

static bool check_stripping(const kp_link *link, const kp_id_sources *modules,
                            const kp_id_sources *maps, kp_diag *diag)
{
    bool ok = true;
    KP_EACH (module, modules) {
        if (!module->canaries[KP_CANARY_UNUSED])
            kp_warn_wasteful(module, diag);
        else if (!link->allow_unstripped)
            ok = kp_refuse_unstripped(module, linker_of(module, maps), diag);
    }
    return ok;
}

static bool check_some_id(const kp_id_sources *modules, kp_diag *diag)
{
    const char *path = NULL;
    KP_EACH (module, modules) {
        if (module->ids.count > 0 || module->had_stale_weak)
            return true;
        path = module->path;
    }
    kp_fail(diag, KP_IN(modules->count == 1 ? path : NULL), "the link has no live ID at all");
    return kp_cure(diag, "give the program that uses the IDs from keapack ids, as the linker wrote "
                         "it (not compressed or encrypted); or set code = false in the SKU");
}

static uint32_t first_holder(const kp_id_sources *executables, kp_id id)
{
    KP_EACH (executable, executables)
        if (kp_ids_have(&executable->ids, id))
            return executable->module;
    return KP_NONE;
}

bool kp_find_live_ids(const kp_link *link, const kp_id_names *names, kp_live_ids *live,
                      kp_diag *diag)
{
    kp_id_sources maps = {0}, executables = {0};
    /* The check has passed, so the executables have every ID that the maps have. */
    const kp_id_sources *modules = link->executables.count > 0 ? &executables : &maps;
    bool ok = has_inputs(link, diag) &&
              read_executables(&link->executables, names, &executables, diag) &&
              read_maps(link, names, &maps, diag) && check_stamps(link, modules, diag) &&
              kp_check_libraries(&link->executables, diag) &&
              kp_check_imports(&link->executables, names, diag) &&
              kp_check_agreement(&maps, &executables, names, diag) &&
              check_stripping(link, modules, &maps, diag) &&
              (link->allow_no_ids || check_some_id(modules, diag));
    if (ok) {
        kp_ids all = {0};
        kp_unite_ids(modules, &all);
        KP_EACH (id, &all)
            KP_PUSH(live, (kp_live_id){.id = *id, .module = first_holder(&executables, *id)});
        kp_warn_of_plugins(&link->executables, &all, diag);
        free(all.items);
    }
    kp_free_id_sources(&maps);
    kp_free_id_sources(&executables);
    return ok;
}
