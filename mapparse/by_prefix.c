/* The live symbols of a program that has no project. Its IDs need not be records, so the second
 * witness is the executable's symbol table. */
#include "base/text.h"
#include "mapparse/cross_check.h"
#include "mapparse/elf_tables.h"
#include "mapparse/libraries.h"
#include "mapparse/map.h"
#include "mapparse/scan.h"

typedef struct listing {
    kp_sieve sieve;
    kp_pool names;     /* a name's number stands in for its GUID */
    kp_pool functions; /* a map does not tell these from variables */
    kp_testimonies maps, executables;
    kp_strings nameless; /* the executables that have no symbol table */
    kp_ids heard;        /* of the file being read */
} listing;

static void hear_name(listing *list, const char *name, size_t length)
{
    if (kp_span_starts((kp_span){name, name + length}, KP_CANARY_PREFIX))
        return;
    KP_PUSH(&list->heard,
            (kp_id){.guid = kp_pool_add(&list->names, name, length), .kind = KP_ID_STRONG});
}

static kp_testimony take_testimony(listing *list, const char *path, const kp_dialect *dialect)
{
    KP_SORT_UNIQUE(&list->heard, kp_compare_ids);
    kp_testimony testimony = {.path = path, .dialect = dialect, .ids = list->heard};
    list->heard = (kp_ids){0};
    return testimony;
}

static void hear_symbol(void *context, const kp_elf_symbol *symbol)
{
    listing *list = context;
    kp_span name = {symbol->name, symbol->name + strlen(symbol->name)};
    if (!kp_sift_symbol(&list->sieve, &name))
        return;
    if (symbol->is_function)
        kp_pool_add(&list->functions, name.start, kp_span_size(name));
    else
        hear_name(list, name.start, kp_span_size(name));
}

static bool hear_executable(listing *list, const char *path, kp_diag *diag)
{
    kp_executable executable;
    if (!kp_executable_open(&executable, path, diag))
        return false;
    if (kp_each_elf_symbol(&executable, hear_symbol, list))
        KP_PUSH(&list->executables, take_testimony(list, path, NULL));
    else
        KP_PUSH(&list->nameless, path);
    kp_executable_close(&executable);
    return true;
}

static bool hear_map(listing *list, const char *path, kp_diag *diag)
{
    kp_pool live = {0};
    bool checked = list->executables.count > 0 && list->nameless.count == 0;
    const kp_dialect *dialect = kp_read_map(path, checked ? KP_MAP_CHECKED : KP_MAP_LISTED,
                                            list->sieve.prefixes, &live, diag);
    KP_EACH (name, &live.strings) {
        size_t length = strlen(*name);
        if (kp_pool_find(&list->functions, *name, length) == KP_NONE)
            hear_name(list, *name, length);
    }
    KP_PUSH(&list->maps, take_testimony(list, kp_map_label(path), dialect));
    kp_pool_free(&live);
    return dialect != NULL;
}

static const char *symbol_of(const void *context, kp_id id, kp_arena *arena)
{
    (void)arena;
    const kp_pool *names = context;
    return names->strings.items[id.guid];
}

/* The maps that might speak for the executables without names. */
static size_t count_unclaimed_maps(const listing *list)
{
    size_t count = 0;
    KP_EACH (map, &list->maps) {
        bool claimed = false;
        KP_EACH (executable, &list->executables)
            claimed = claimed || kp_same_ids(&map->ids, &executable->ids);
        count += !claimed;
    }
    return count;
}

static bool cross_check(const listing *list, kp_diag *diag)
{
    if (list->nameless.count == 0) {
        kp_id_names names = {.context = &list->names, .symbol_of = symbol_of};
        return kp_check_agreement(&list->maps, &list->executables, &names, diag);
    }
    bool has_maps = list->maps.count >= list->executables.count + list->nameless.count ||
                    count_unclaimed_maps(list) >= list->nameless.count;
    KP_EACH (path, &list->nameless) {
        kp_add_message(diag, !has_maps, KP_IN(*path),
                       "this has no symbol names (it is stripped, or not ELF)%s",
                       has_maps ? ", so its map goes unchecked" : "");
        kp_set_cure(diag,
                    "%sgive the file as it was before stripping, or leave out --prefix and "
                    "run in the project",
                    has_maps ? "" : "add its --map, ");
    }
    return has_maps;
}

bool kp_find_live_symbols(const kp_link *link, const char *prefix, kp_arena *arena,
                          kp_strings *symbols, kp_diag *diag)
{
    listing list = {.sieve = kp_sieve_for((kp_strings){.items = &prefix, .count = 1})};
    bool ok = true;
    KP_EACH (path, &link->executables)
        ok = hear_executable(&list, *path, diag) && ok;
    KP_EACH (path, &link->maps)
        ok = hear_map(&list, *path, diag) && ok;
    ok = ok && kp_check_libraries(&link->executables, diag) && cross_check(&list, diag);
    if (ok) {
        KP_EACH (name, &list.names.strings)
            KP_PUSH(symbols, kp_arena_string(arena, *name));
        KP_SORT(symbols, kp_compare_strings);
    }
    kp_free_testimonies(&list.maps);
    kp_free_testimonies(&list.executables);
    free(list.nameless.items);
    kp_pool_free(&list.names);
    kp_pool_free(&list.functions);
    return ok;
}
