/* The live symbols of a program that has no project. Its IDs need not be records, so the map is
 * checked against the executable's symbol table. */
#include "base/text.h"
#include "mapparse/cross_check.h"
#include "mapparse/elf_tables.h"
#include "mapparse/libraries.h"
#include "mapparse/map.h"
#include "mapparse/scan.h"

typedef struct listing {
    kp_id_filter filter;
    kp_pool names;     /* a name's number stands in for its GUID */
    kp_pool functions; /* a map does not tell these from variables */
    kp_id_sources maps, executables;
    kp_strings nameless; /* the executables that have no symbol table */
    kp_ids current;      /* of the file being read */
} listing;

static void add_name(listing *list, const char *name, size_t length)
{
    if (kp_span_starts((kp_span){name, name + length}, KP_CANARY_PREFIX))
        return;
    KP_PUSH(&list->current,
            (kp_id){.guid = kp_pool_add(&list->names, name, length), .kind = KP_ID_STRONG});
}

static kp_id_source finish_source(listing *list, const char *path, const kp_dialect *dialect)
{
    KP_SORT_UNIQUE(&list->current, kp_compare_ids);
    kp_id_source source = {.path = path, .dialect = dialect, .ids = list->current};
    list->current = (kp_ids){0};
    return source;
}

static void add_symbol(void *context, const kp_elf_symbol *symbol)
{
    listing *list = context;
    kp_span name = {symbol->name, symbol->name + strlen(symbol->name)};
    if (!kp_match_symbol(&list->filter, &name))
        return;
    if (symbol->is_function)
        kp_pool_add(&list->functions, name.start, kp_span_size(name));
    else
        add_name(list, name.start, kp_span_size(name));
}

static bool read_executable(listing *list, const char *path, kp_diag *diag)
{
    kp_executable executable;
    if (!kp_executable_open(&executable, path, diag))
        return false;
    if (kp_each_elf_symbol(&executable, add_symbol, list))
        KP_PUSH(&list->executables, finish_source(list, path, NULL));
    else
        KP_PUSH(&list->nameless, path);
    kp_executable_close(&executable);
    return true;
}

static bool read_map(listing *list, const char *path, kp_diag *diag)
{
    kp_pool live = {0};
    bool checked = list->executables.count > 0 && list->nameless.count == 0;
    const kp_dialect *dialect = kp_read_map(path, checked ? KP_MAP_CHECKED : KP_MAP_LISTED,
                                            list->filter.prefixes, &live, diag);
    KP_EACH (name, &live.strings) {
        size_t length = strlen(*name);
        if (kp_pool_find(&list->functions, *name, length) == KP_NONE)
            add_name(list, *name, length);
    }
    KP_PUSH(&list->maps, finish_source(list, kp_map_label(path), dialect));
    kp_pool_free(&live);
    return dialect != NULL;
}

static const char *symbol_of(const void *context, kp_id id, kp_arena *arena)
{
    (void)arena;
    const kp_pool *names = context;
    return names->strings.items[id.guid];
}

/* The maps that might belong to the executables without names. */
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
    listing list = {.filter = kp_id_filter_for((kp_strings){.items = &prefix, .count = 1})};
    bool ok = true;
    KP_EACH (path, &link->executables)
        ok = read_executable(&list, *path, diag) && ok;
    KP_EACH (path, &link->maps)
        ok = read_map(&list, *path, diag) && ok;
    ok = ok && kp_check_libraries(&link->executables, diag) && cross_check(&list, diag);
    if (ok) {
        KP_EACH (name, &list.names.strings)
            KP_PUSH(symbols, kp_arena_string(arena, *name));
        KP_SORT(symbols, kp_compare_strings);
    }
    kp_free_id_sources(&list.maps);
    kp_free_id_sources(&list.executables);
    free(list.nameless.items);
    kp_pool_free(&list.names);
    kp_pool_free(&list.functions);
    return ok;
}
