#include "mapparse/libraries.h"

#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "base/tree.h"
#include "mapparse/scan.h"

typedef struct module {
    const char *path;
    const char *folder;   /* where it really is, links followed */
    kp_strings run_paths; /* those that its libraries inherit */
    uint32_t loader;      /* the module that needs it, or KP_NONE for one that was given */
} module;

typedef struct search {
    const kp_strings *given;
    KP_ARRAY(module) modules;
    size_t given_count; /* they come first */
    kp_pool real_paths;
    bool any_case; /* of the name being sought */
    kp_arena arena;
    kp_diag *diag;
} search;

static void add_module(search *s, const char *path, uint32_t loader)
{
    const char *real = kp_real_path(&s->arena, path);
    if (!real || kp_pool_find(&s->real_paths, real, strlen(real)) != KP_NONE)
        return;
    kp_pool_add(&s->real_paths, real, strlen(real));
    KP_PUSH(&s->modules,
            (module){.path = path, .folder = kp_path_folder(&s->arena, real), .loader = loader});
}

typedef struct case_search {
    const char *name, *found;
    kp_arena *arena;
} case_search;

static bool match_any_case(void *context, const kp_tree_entry *entry)
{
    case_search *c = context;
    if (entry->kind == KP_FILE && kp_equal_folded(entry->leaf, c->name) &&
        (!c->found || strcmp(entry->leaf, c->found) < 0))
        c->found = kp_arena_string(c->arena, entry->leaf);
    return false;
}

static const char *file_in(search *s, const char *folder, const char *name)
{
    const char *path = kp_path_join(&s->arena, folder, name);
    if (kp_look(path, NULL) == KP_FILE)
        return path;
    case_search c = {.name = kp_path_leaf(path), .arena = &s->arena};
    folder = kp_path_folder(&s->arena, path);
    if (s->any_case) {
        kp_diag ignored = {0};
        kp_walk_tree(folder, match_any_case, &c, &ignored);
        kp_diag_free(&ignored);
    }
    return c.found ? kp_path_join(&s->arena, folder, c.found) : NULL;
}

static const char *expand_origin(search *s, const char *text, const module *owner)
{
    static const char *const spellings[] = {"$ORIGIN", "${ORIGIN}", "@loader_path"};
    static const char program[] = "@executable_path";
    for (size_t i = 0; i < KP_COUNT(spellings); i++)
        if (kp_starts_with(text, spellings[i]))
            return kp_arena_format(&s->arena, "%s%s", owner->folder, text + strlen(spellings[i]));
    if (!kp_starts_with(text, program))
        return text;
    while (owner->loader != KP_NONE)
        owner = &s->modules.items[owner->loader];
    return kp_arena_format(&s->arena, "%s%s", owner->folder, text + strlen(program));
}

static const char *find_on_paths(search *s, const kp_strings *folders, const module *owner,
                                 const char *name)
{
    KP_EACH (written, folders) {
        const char *folder = expand_origin(s, *written, owner);
        /* A relative folder depends on where the game is started: in its own folder, or here. */
        const char *found = file_in(s, kp_path_join(&s->arena, owner->folder, folder), name);
        if (!found)
            found = file_in(s, folder, name);
        if (found)
            return found;
    }
    return NULL;
}

static const char *find_beside(search *s, const module *neighbour, const char *name)
{
    const char *found = file_in(s, kp_path_folder(&s->arena, neighbour->path), name);
    if (!found)
        found = file_in(s, neighbour->folder, name);
    return found ? found : file_in(s, neighbour->folder, kp_path_leaf(name));
}

/* Looks where the dynamic loader would, then beside each module on the way from the executable. */
static const char *find_library(search *s, uint32_t needer, const kp_executable *executable,
                                const char *name)
{
    static const char on_run_path[] = "@rpath/";
    const module *modules = s->modules.items;
    const char *found = NULL;
    s->any_case = executable->format == KP_FORMAT_PE || executable->format == KP_FORMAT_MACH_O;
    name = expand_origin(s, name, &modules[needer]);
    if (kp_starts_with(name, on_run_path))
        name += strlen(on_run_path);
    else if (strchr(name, '/'))
        found = file_in(s, ".", name);
    if (!found)
        found = find_on_paths(s, &executable->run_paths, &modules[needer], name);
    for (uint32_t i = modules[needer].loader;
         !found && !executable->private_run_paths && i != KP_NONE; i = modules[i].loader)
        found = find_on_paths(s, &modules[i].run_paths, &modules[i], name);
    for (uint32_t i = needer; !found && i != KP_NONE; i = modules[i].loader)
        found = find_beside(s, &modules[i], name);
    /* A library that was given is also loaded by the programs that were, and shares their paths. */
    for (uint32_t i = 0; !found && executable->is_library && i < s->given_count; i++) {
        found = find_on_paths(s, &modules[i].run_paths, &modules[i], name);
        if (!found)
            found = find_beside(s, &modules[i], name);
    }
    return found;
}

static void note_run_paths(search *s, uint32_t index, const kp_executable *executable)
{
    kp_strings *kept = &s->modules.items[index].run_paths;
    if (executable->private_run_paths || kept->count > 0)
        return;
    KP_EACH (folder, &executable->run_paths)
        KP_PUSH(kept, kp_arena_string(&s->arena, *folder));
}

static void add_needed(search *s, uint32_t index, const kp_executable *executable)
{
    note_run_paths(s, index, executable);
    KP_EACH (name, &executable->libraries) {
        const char *path = find_library(s, index, executable, kp_arena_string(&s->arena, *name));
        if (path)
            add_module(s, path, index);
    }
}

/* Builds often stage a copy of a library beside the executable, and give us the original. */
static bool copy_was_given(search *s, const char *path, const kp_ids *ids)
{
    bool same = false;
    KP_EACH (given, s->given) {
        kp_ids theirs = {0};
        if (!same && kp_equal_folded(kp_path_leaf(*given), kp_path_leaf(path)) &&
            kp_scan_records(*given, &theirs, s->diag) && theirs.count == ids->count) {
            same = true;
            KP_EACH (id, ids)
                same = same && kp_ids_have(&theirs, *id);
        }
        free(theirs.items);
    }
    return same;
}

static bool check_library(search *s, module library, const kp_executable *executable)
{
    kp_ids ids = {0};
    bool ok = kp_scan_executable(executable, &ids, s->diag);
    size_t count = 0;
    KP_EACH (id, &ids)
        count += id->kind != KP_ID_CANARY;
    if (ok && count > 0 && !copy_was_given(s, library.path, &ids)) {
        kp_fail(s->diag, KP_IN(s->modules.items[library.loader].path),
                "it needs the shared library %s, which holds %zu ID%s and was not given",
                kp_path_leaf(library.path), count, kp_plural(count));
        ok = kp_cure(s->diag, "add --exe %s", library.path);
    }
    free(ids.items);
    return ok;
}

static bool visit(search *s, uint32_t index)
{
    module current = s->modules.items[index];
    kp_executable executable;
    if (!kp_executable_open(&executable, current.path, s->diag)) {
        if (current.loader != KP_NONE)
            kp_detail(s->diag, "%s needs it", s->modules.items[current.loader].path);
        return false;
    }
    add_needed(s, index, &executable);
    bool ok = current.loader == KP_NONE || check_library(s, current, &executable);
    kp_executable_close(&executable);
    return ok;
}

/* Before any search, so that the order in which modules are given does not matter. */
static bool note_given(search *s, uint32_t index)
{
    kp_executable executable;
    if (!kp_executable_open(&executable, s->modules.items[index].path, s->diag))
        return false;
    note_run_paths(s, index, &executable);
    kp_executable_close(&executable);
    return true;
}

bool kp_check_libraries(const kp_strings *executables, kp_diag *diag)
{
    search s = {.given = executables, .diag = diag};
    KP_EACH (path, executables)
        add_module(&s, *path, KP_NONE);
    s.given_count = s.modules.count;
    bool readable = true;
    for (uint32_t i = 0; i < s.given_count; i++)
        readable = note_given(&s, i) && readable;
    bool ok = readable;
    for (uint32_t i = 0; readable && i < s.modules.count; i++)
        ok = visit(&s, i) && ok;
    KP_EACH (each, &s.modules)
        free(each->run_paths.items);
    free(s.modules.items);
    kp_pool_free(&s.real_paths);
    kp_arena_free(&s.arena);
    return ok;
}
