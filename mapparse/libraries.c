#include "mapparse/libraries.h"

#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "mapparse/elf_tables.h"
#include "mapparse/scan.h"

typedef struct module {
    const char *path;
    const char *folder; /* where it really is, links followed */
    const char *rpath;  /* if it has one that counts; its libraries inherit it */
    uint32_t loader;    /* the module that needs it, or KP_NONE for one that was given */
} module;

typedef struct search {
    const kp_strings *given;
    KP_ARRAY(module) modules;
    kp_pool real_paths;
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

static const char *file_in(search *s, const char *folder, const char *name)
{
    const char *path = kp_path_join(&s->arena, folder, name);
    return kp_look(path, NULL) == KP_FILE ? path : NULL;
}

static const char *expand_origin(search *s, const char *text, const module *owner)
{
    static const char *const spellings[] = {"$ORIGIN", "${ORIGIN}"};
    for (size_t i = 0; i < KP_COUNT(spellings); i++)
        if (kp_starts_with(text, spellings[i]))
            return kp_arena_format(&s->arena, "%s%s", owner->folder, text + strlen(spellings[i]));
    return text;
}

static const char *find_on_path(search *s, const char *folders, const module *owner,
                                const char *name)
{
    const char *found = NULL;
    while (folders && !found) {
        size_t length = strcspn(folders, ":");
        const char *folder = expand_origin(s, kp_arena_slice(&s->arena, folders, length), owner);
        /* A relative folder depends on where the game is started: in its own folder, or here. */
        found = file_in(s, kp_path_join(&s->arena, owner->folder, folder), name);
        if (!found)
            found = file_in(s, folder, name);
        folders = folders[length] ? folders + length + 1 : NULL;
    }
    return found;
}

/* Looks where the dynamic loader would, then beside each module on the way from the executable. */
static const char *find_library(search *s, uint32_t needer, const char *runpath, const char *name)
{
    const module *modules = s->modules.items;
    name = expand_origin(s, name, &modules[needer]);
    const char *found = strchr(name, '/') ? file_in(s, ".", name)
                                          : find_on_path(s, runpath, &modules[needer], name);
    for (uint32_t i = needer; !found && !runpath && i != KP_NONE; i = modules[i].loader)
        found = find_on_path(s, modules[i].rpath, &modules[i], name);
    for (uint32_t i = needer; !found && i != KP_NONE; i = modules[i].loader) {
        found = file_in(s, kp_path_folder(&s->arena, modules[i].path), name);
        if (!found)
            found = file_in(s, modules[i].folder, name);
        if (!found)
            found = file_in(s, modules[i].folder, kp_path_leaf(name));
    }
    return found;
}

static bool add_needed(search *s, uint32_t index, const kp_executable *executable)
{
    kp_elf_needs needs;
    bool ok = kp_read_elf_needs(executable, &s->arena, &needs, s->diag);
    s->modules.items[index].rpath = needs.runpath ? NULL : needs.rpath;
    KP_EACH (name, &needs.libraries) {
        const char *path = find_library(s, index, needs.runpath, *name);
        if (path)
            add_module(s, path, index);
    }
    free(needs.libraries.items);
    return ok;
}

/* Builds often stage a copy of a library beside the executable, and give us the original. */
static bool copy_was_given(search *s, const char *path, const kp_ids *ids)
{
    bool same = false;
    KP_EACH (given, s->given) {
        kp_ids theirs = {0};
        if (!same && kp_equal(kp_path_leaf(*given), kp_path_leaf(path)) &&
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
    bool ok = add_needed(s, index, &executable) &&
              (current.loader == KP_NONE || check_library(s, current, &executable));
    kp_executable_close(&executable);
    return ok;
}

bool kp_check_libraries(const kp_strings *executables, kp_diag *diag)
{
    search s = {.given = executables, .diag = diag};
    KP_EACH (path, executables)
        add_module(&s, *path, KP_NONE);
    bool ok = true;
    for (uint32_t i = 0; i < s.modules.count; i++)
        ok = visit(&s, i) && ok;
    free(s.modules.items);
    kp_pool_free(&s.real_paths);
    kp_arena_free(&s.arena);
    return ok;
}
