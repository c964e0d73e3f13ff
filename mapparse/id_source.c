#include "mapparse/id_source.h"

#include "base/text.h"
#include "mapparse/elf_tables.h"
#include "mapparse/map.h"
#include "mapparse/scan.h"

#include <inttypes.h>

#define REGENERATE "generate the IDs again (keapack ids), then compile and link"

enum { MOST_SYMBOLS_SHOWN = 20 };

void kp_free_id_sources(kp_id_sources *sources)
{
    KP_EACH (source, sources)
        free(source->ids.items);
    free(sources->items);
    *sources = (kp_id_sources){0};
}

void kp_unite_ids(const kp_id_sources *sources, kp_ids *all)
{
    KP_EACH (source, sources)
        KP_EACH (id, &source->ids)
            KP_PUSH(all, *id);
    KP_SORT_UNIQUE(all, kp_compare_ids);
}

void kp_detail_symbols(kp_diag *diag, const char *label, kp_strings *symbols)
{
    KP_SORT(symbols, kp_compare_strings);
    for (size_t i = 0; i < symbols->count && i < MOST_SYMBOLS_SHOWN; i++)
        kp_detail(diag, "%s%s", label, symbols->items[i]);
    if (symbols->count > MOST_SYMBOLS_SHOWN)
        kp_detail(diag, "%s%zu more", label, symbols->count - MOST_SYMBOLS_SHOWN);
}

static void note_stamp(uint64_t stamp, kp_id_source *source)
{
    source->has_mixed_stamps |= source->stamp != 0 && source->stamp != stamp;
    source->stamp = stamp;
}

static bool note_canary(const char *symbol, kp_id_source *source)
{
    if (kp_starts_with(symbol, KP_STAMP_PREFIX)) {
        note_stamp(strtoull(strrchr(symbol, '_') + 1, NULL, 0), source);
        return true;
    }
    if (!kp_starts_with(symbol, KP_CANARY_PREFIX))
        return false;
    for (kp_canary canary = 0; canary < KP_CANARY_KINDS; canary++) {
        if (kp_starts_with(symbol + strlen(KP_CANARY_PREFIX), kp_canary_word(canary))) {
            source->canaries[canary] = true;
            return true;
        }
    }
    return false;
}

static bool is_weak_symbol(const char *symbol, const kp_id_names *names)
{
    static const char weak[] = "WEAK_";
    KP_EACH (prefix, &names->prefixes)
        if (kp_starts_with(symbol, weak) && kp_starts_with(symbol + strlen(weak), *prefix))
            return true;
    return false;
}

static bool look_up_symbols(const kp_strings *symbols, const kp_id_names *names,
                            kp_id_source *source, kp_diag *diag)
{
    kp_strings unknown = {0};
    KP_EACH (symbol, symbols) {
        kp_id id;
        if (note_canary(*symbol, source))
            continue;
        if (names->find(names->context, *symbol, &id))
            KP_PUSH(&source->ids, id);
        else if (is_weak_symbol(*symbol, names))
            source->had_stale_weak = true;
        else if (!kp_strings_have(&names->ignored, *symbol))
            KP_PUSH(&unknown, *symbol);
    }
    KP_SORT_UNIQUE(&source->ids, kp_compare_ids);
    if (unknown.count == 0)
        return true;
    kp_fail(diag, KP_IN(source->path),
            "the link kept %zu symbol%s named like an ID that the project does not have",
            unknown.count, kp_plural(unknown.count));
    kp_detail_symbols(diag, "", &unknown);
    kp_set_cure(diag,
                REGENERATE "; or, for a symbol that is the game's own, add ignore_symbols = "
                           "{ \"%s\" } to project in keapack.lua",
                unknown.items[0]);
    free(unknown.items);
    return false;
}

bool kp_read_map_ids(const char *path, kp_map_use use, const kp_id_names *names,
                     kp_id_source *source, kp_diag *diag)
{
    kp_strings prefixes = {0};
    KP_PUSH(&prefixes, KP_CANARY_PREFIX);
    KP_EACH (prefix, &names->prefixes)
        KP_PUSH(&prefixes, *prefix);
    kp_pool live = {0};
    *source = (kp_id_source){.path = kp_map_label(path),
                             .dialect = kp_read_map(path, use, prefixes, &live, diag)};
    bool ok = source->dialect && look_up_symbols(&live.strings, names, source, diag);
    kp_pool_free(&live);
    free(prefixes.items);
    return ok;
}

/* IDs that the project does not have. Only the executable's symbol table can still name them. */
typedef struct stale_ids {
    const kp_executable *executable;
    const kp_ids *ids;
    kp_strings names; /* one for each ID */
    kp_arena arena;
} stale_ids;

static void name_stale_id(void *context, const kp_elf_symbol *symbol)
{
    stale_ids *s = context;
    unsigned char record[KP_RECORD_SIZE];
    kp_id id;
    kp_diag ignored = {0};
    if (kp_is_record_size(symbol->size) &&
        kp_input_read_at(&s->executable->input, symbol->offset, record, sizeof record, &ignored) &&
        kp_decode_record(record, &id)) {
        const kp_id *found = bsearch(&id, s->ids->items, s->ids->count, sizeof id, kp_compare_ids);
        if (found)
            s->names.items[found - s->ids->items] = kp_arena_string(&s->arena, symbol->name);
    }
    kp_diag_free(&ignored);
}

static const char *kind_noun(kp_id_kind kind)
{
    if (kind == KP_ID_STRONG)
        return "asset";
    if (kind == KP_ID_SET)
        return "set";
    if (kind == KP_ID_TYPE)
        return "type";
    return kind == KP_ID_TAG ? "tag" : "tag key";
}

static bool refuse_stale(const kp_executable *executable, const kp_ids *stale, kp_diag *diag)
{
    stale_ids s = {.executable = executable, .ids = stale};
    KP_EACH (id, stale)
        KP_PUSH(&s.names, kp_arena_format(&s.arena, "the %s with GUID %016" PRIx64,
                                          kind_noun(id->kind), id->guid));
    kp_each_elf_symbol(executable, name_stale_id, &s);
    kp_fail(diag, KP_IN(executable->input.path),
            "live code uses %zu ID%s that the project no longer has", stale->count,
            kp_plural(stale->count));
    kp_detail_symbols(diag, "", &s.names);
    free(s.names.items);
    kp_arena_free(&s.arena);
    return kp_cure(diag, "put back what was removed or renamed, or " REGENERATE);
}

static void classify(const kp_ids *records, const kp_id_names *names, kp_id_source *source,
                     kp_ids *stale)
{
    kp_arena arena = {0};
    KP_EACH (id, records) {
        if (kp_is_stamp(*id)) {
            note_stamp(id->guid, source);
        } else if (id->kind == KP_ID_CANARY) {
            uint8_t canary = (uint8_t)id->guid;
            if (canary < KP_CANARY_KINDS)
                source->canaries[canary] = true;
        } else if (names->symbol_of(names->context, *id, &arena)) {
            KP_PUSH(&source->ids, *id);
        } else if (id->kind != KP_ID_WEAK) {
            KP_PUSH(stale, *id);
        } else {
            source->had_stale_weak = true;
        }
    }
    kp_arena_free(&arena);
}

bool kp_read_executable_ids(const char *path, uint32_t module, const kp_id_names *names,
                            kp_id_sources *sources, kp_diag *diag)
{
    kp_executable executable;
    if (!kp_executable_open(&executable, path, diag))
        return false;
    kp_ids stale = {0};
    bool ok = true;
    KP_EACH (slice, &executable.slices) {
        kp_id_source source = {.path = path, .module = module, .processor = slice->processor};
        kp_ids records = {0};
        ok = ok && kp_scan_slice(&executable, slice, &records, diag);
        if (ok)
            classify(&records, names, &source, &stale);
        if (memchr(source.canaries, true, sizeof source.canaries))
            source.traits = kp_read_build_traits(&executable, slice);
        KP_PUSH(sources, source);
        free(records.items);
    }
    KP_SORT_UNIQUE(&stale, kp_compare_ids);
    if (stale.count > 0)
        ok = refuse_stale(&executable, &stale, diag);
    free(stale.items);
    kp_executable_close(&executable);
    return ok;
}
