#include "mapparse/cross_check.h"

#include "mapparse/scan.h"

bool kp_same_ids(const kp_ids *a, const kp_ids *b)
{
    if (a->count != b->count)
        return false;
    for (size_t i = 0; i < a->count; i++)
        if (kp_compare_ids(&a->items[i], &b->items[i]) != 0)
            return false;
    return true;
}

static void detail_difference(const char *label, const kp_ids *these, const kp_ids *those,
                              const kp_id_names *names, kp_diag *diag)
{
    kp_arena arena = {0};
    kp_strings symbols = {0};
    KP_EACH (id, these) {
        const char *symbol =
            kp_ids_have(those, *id) ? NULL : names->symbol_of(names->context, *id, &arena);
        if (symbol)
            KP_PUSH(&symbols, symbol);
    }
    kp_detail_symbols(diag, label, &symbols);
    free(symbols.items);
    kp_arena_free(&arena);
}

static bool explain(const kp_ids *mapped, const kp_ids *linked, const kp_id_names *names,
                    kp_diag *diag)
{
    detail_difference("only in the map: ", mapped, linked, names, diag);
    detail_difference("only in the executable: ", linked, mapped, names, diag);
    return kp_cure(diag, "link again, so that map and executable come from one link that "
                         "succeeded, and give each map's executable; or leave out --map");
}

static size_t distance(const kp_ids *a, const kp_ids *b)
{
    size_t shared = 0;
    KP_EACH (id, a)
        shared += kp_ids_have(b, *id);
    return a->count + b->count - 2 * shared;
}

/* Nothing says which executable a map belongs to, so it is compared with the most similar one. */
static bool check_against_nearest(const kp_id_source *map, const kp_id_sources *executables,
                                  const kp_id_names *names, kp_diag *diag)
{
    const kp_id_source *nearest = NULL;
    size_t least = SIZE_MAX;
    KP_EACH (executable, executables) {
        size_t apart = distance(&map->ids, &executable->ids);
        if (apart < least) {
            least = apart;
            nearest = executable;
        }
    }
    if (!nearest || least == 0)
        return true;
    kp_fail(diag, KP_IN(map->path), "this %s map disagrees with %s about which IDs are live",
            map->dialect->linker, nearest->path);
    if (nearest->processor)
        kp_detail(diag, "the closest is its %s slice", nearest->processor);
    return explain(&map->ids, &nearest->ids, names, diag);
}

bool kp_check_agreement(const kp_id_sources *maps, const kp_id_sources *executables,
                        const kp_id_names *names, kp_diag *diag)
{
    if (maps->count == 0 || executables->count == 0)
        return true;
    kp_ids mapped = {0}, linked = {0};
    kp_unite_ids(maps, &mapped);
    kp_unite_ids(executables, &linked);
    bool ok = true;
    if (!kp_same_ids(&mapped, &linked)) {
        KP_EACH (map, maps)
            ok = check_against_nearest(map, executables, names, diag) && ok;
        if (ok && maps->count >= executables->count) {
            kp_fail(diag, KP_NOWHERE, "the set of maps disagrees with the set of executables");
            ok = explain(&mapped, &linked, names, diag);
        }
    }
    free(mapped.items);
    free(linked.items);
    return ok;
}
