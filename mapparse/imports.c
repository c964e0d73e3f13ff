#include "mapparse/imports.h"

#include "base/text.h"
#include "mapparse/elf_tables.h"
#include "mapparse/id_source.h"

#include <string.h>

/* The dynamic symbols that are named like IDs. */
typedef struct search {
    const kp_id_names *names;
    kp_strings *imported; /* by the module that is being read */
    kp_pool exported;     /* by any module, and so the game's own */
    kp_arena arena;
} search;

static bool is_named_like_id(const kp_id_names *names, const char *symbol)
{
    KP_EACH (prefix, &names->prefixes)
        if (kp_starts_with(symbol, *prefix))
            return !kp_strings_have(&names->ignored, symbol);
    return false;
}

static void note_symbol(void *context, const kp_elf_symbol *symbol)
{
    search *s = context;
    if (!is_named_like_id(s->names, symbol->name))
        return;
    if (symbol->is_unresolved)
        KP_PUSH(s->imported, kp_arena_string(&s->arena, symbol->name));
    else
        kp_pool_add(&s->exported, symbol->name, strlen(symbol->name));
}

static bool check_module(const search *s, const char *path, kp_strings *imported, kp_diag *diag)
{
    size_t missing = 0;
    KP_EACH (symbol, imported)
        if (kp_pool_find(&s->exported, *symbol, strlen(*symbol)) == KP_NONE)
            imported->items[missing++] = *symbol;
    imported->count = missing;
    if (missing == 0)
        return true;
    kp_fail(diag, KP_IN(path), "this uses %zu ID%s that its link left undefined, so it cannot load",
            missing, kp_plural(missing));
    kp_detail_symbols(diag, "", imported);
    return kp_cure(diag,
                   "put back what was removed or renamed, and link the definitions of the IDs "
                   "into this file too; or, for a symbol that is the game's own, add "
                   "ignore_symbols = { \"%s\" } to project in keapack.lua",
                   imported->items[0]);
}

bool kp_check_imports(const kp_strings *paths, const kp_id_names *names, kp_diag *diag)
{
    search s = {.names = names};
    kp_strings *imported = kp_alloc(paths->count, sizeof *imported);
    bool ok = true;
    for (size_t i = 0; ok && i < paths->count; i++) {
        kp_input input;
        ok = kp_input_open(&input, paths->items[i], diag);
        if (ok) {
            s.imported = &imported[i];
            kp_each_dynamic_symbol(&input, note_symbol, &s);
            kp_input_close(&input);
        }
    }
    for (size_t i = 0; i < paths->count; i++) {
        ok = ok && check_module(&s, paths->items[i], &imported[i], diag);
        free(imported[i].items);
    }
    free(imported);
    kp_pool_free(&s.exported);
    kp_arena_free(&s.arena);
    return ok;
}
