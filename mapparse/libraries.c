#include "mapparse/libraries.h"

#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "base/tree.h"
#include "mapparse/elf_headers.h"
#include "mapparse/library_folders.h"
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
    const kp_executable *needer; /* of the library being sought */
    kp_strings variants;         /* copies of it that only some machines or scripts would load */
    kp_strings launch_folders;
    kp_pool listed_folders, folded_paths; /* for seeking a name in any letter case */
    kp_strings spellings;                 /* the leaf of each folded path, as it is on the disk */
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
    search *search;
    const char *folder;
} case_search;

static const char *folded_path(search *s, const char *folder, const char *leaf)
{
    char *path = kp_arena_format(&s->arena, "%s/%s", folder, leaf);
    for (char *c = path + strlen(folder); *c; c++)
        *c = kp_lower(*c);
    return path;
}

static bool note_spelling(void *context, const kp_tree_entry *entry)
{
    const case_search *c = context;
    search *s = c->search;
    if (entry->kind != KP_FILE)
        return false;
    const char *folded = folded_path(s, c->folder, entry->leaf);
    const char *leaf = kp_arena_string(&s->arena, entry->leaf);
    uint32_t index = kp_pool_add(&s->folded_paths, folded, strlen(folded));
    if (index == s->spellings.count)
        KP_PUSH(&s->spellings, leaf);
    else if (strcmp(leaf, s->spellings.items[index]) < 0)
        s->spellings.items[index] = leaf;
    return false;
}

/* Lists each folder only once. */
static const char *in_any_case(search *s, const char *path)
{
    const char *folder = kp_path_folder(&s->arena, path);
    size_t listed = s->listed_folders.strings.count;
    if (kp_pool_add(&s->listed_folders, folder, strlen(folder)) == listed) {
        kp_diag ignored = {0};
        kp_walk_tree(folder, note_spelling, &(case_search){s, folder}, &ignored);
        kp_diag_free(&ignored);
    }
    const char *folded = folded_path(s, folder, kp_path_leaf(path));
    uint32_t index = kp_pool_find(&s->folded_paths, folded, strlen(folded));
    return index == KP_NONE ? NULL : kp_path_join(&s->arena, folder, s->spellings.items[index]);
}

/* ld.so passes over a library for another processor, and searches on. */
static bool suits_needer(const search *s, const char *path)
{
    if (s->needer->format != KP_FORMAT_ELF)
        return true;
    kp_diag ignored = {0};
    kp_input input;
    kp_elf ours, theirs;
    bool is_elf = kp_input_open(&input, path, &ignored) && kp_elf_identify(&theirs, &input) &&
                  kp_elf_identify(&ours, &s->needer->input);
    kp_input_close(&input);
    kp_diag_free(&ignored);
    return !is_elf || (ours.word == theirs.word && ours.machine == theirs.machine &&
                       ours.file.big_endian == theirs.file.big_endian);
}

static const char *file_in(search *s, const char *folder, const char *name)
{
    const char *path = kp_path_join(&s->arena, folder, name);
    if (kp_look(path, NULL) == KP_FILE)
        return suits_needer(s, path) ? kp_path_as_listed(&s->arena, path) : NULL;
    bool ignores_case = s->needer->format == KP_FORMAT_PE || s->needer->format == KP_FORMAT_MACH_O;
    return ignores_case ? in_any_case(s, path) : NULL;
}

static const char *expand_origin(search *s, const char *text, const module *owner)
{
    static const char loader[] = "@loader_path", program[] = "@executable_path";
    if (kp_starts_with(text, loader))
        return kp_arena_format(&s->arena, "%s%s", owner->folder, text + strlen(loader));
    if (!kp_starts_with(text, program))
        return kp_replace_token(&s->arena, text, "ORIGIN", owner->folder);
    while (owner->loader != KP_NONE)
        owner = &s->modules.items[owner->loader];
    return kp_arena_format(&s->arena, "%s%s", owner->folder, text + strlen(program));
}

static void add_variants(search *s, const kp_strings *folders, const char *name)
{
    KP_EACH (folder, folders) {
        const char *path = file_in(s, *folder, name);
        if (path)
            KP_PUSH(&s->variants, path);
    }
}

/* Returns the file that every machine would find there. The others go in the variants. */
static const char *find_in(search *s, const char *folder, const char *name)
{
    kp_strings folders = {0};
    if (s->needer->format == KP_FORMAT_ELF) {
        kp_expand_loader_tokens(&s->arena, folder, &folders);
        for (size_t i = 0, count = folders.count; i < count; i++)
            kp_add_processor_folders(&s->arena, folders.items[i], &folders);
    }
    add_variants(s, &folders, name);
    free(folders.items);
    return file_in(s, folder, name);
}

static const char *find_on_paths(search *s, const kp_strings *folders, const module *owner,
                                 const char *name)
{
    KP_EACH (written, folders) {
        const char *folder = expand_origin(s, *written, owner);
        /* A relative folder depends on where the game is started: in its own folder, or here. */
        const char *found = find_in(s, kp_path_join(&s->arena, owner->folder, folder), name);
        if (!found && !kp_is_absolute(folder))
            found = find_in(s, folder, name);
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
    name = expand_origin(s, name, &modules[needer]);
    if (kp_starts_with(name, on_run_path))
        name += strlen(on_run_path);
    else if (strchr(name, '/'))
        found = find_in(s, kp_path_folder(&s->arena, name), kp_path_leaf(name));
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

static bool is_given(const search *s, const char *name)
{
    KP_EACH (path, s->given)
        if (kp_equal_folded(kp_path_leaf(*path), kp_path_leaf(name)))
            return true;
    return false;
}

static void list_launch_folders(search *s)
{
    kp_strings seen = {0};
    KP_EACH (given, &s->modules) {
        if (!kp_strings_have(&seen, given->folder))
            kp_add_launch_folders(&s->arena, given->folder, &s->launch_folders);
        KP_PUSH(&seen, given->folder);
    }
    free(seen.items);
    kp_add_environment_folders(&s->arena, &s->launch_folders);
}

static void add_needed(search *s, uint32_t index, const kp_executable *executable)
{
    note_run_paths(s, index, executable);
    s->needer = executable;
    KP_EACH (needed, &executable->libraries) {
        const char *name = kp_arena_string(&s->arena, *needed);
        s->variants.count = 0;
        const char *path = find_library(s, index, executable, name);
        if (path)
            add_module(s, path, index);
        else if (s->variants.count == 0 && !is_given(s, name))
            add_variants(s, &s->launch_folders, kp_path_leaf(name));
        KP_EACH (variant, &s->variants)
            add_module(s, *variant, index);
    }
    s->needer = NULL;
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
    list_launch_folders(&s);
    bool readable = true;
    for (uint32_t i = 0; i < s.given_count; i++)
        readable = note_given(&s, i) && readable;
    bool ok = readable;
    for (uint32_t i = 0; readable && i < s.modules.count; i++)
        ok = visit(&s, i) && ok;
    KP_EACH (each, &s.modules)
        free(each->run_paths.items);
    free(s.modules.items);
    free(s.variants.items);
    free(s.spellings.items);
    kp_pool_free(&s.listed_folders);
    kp_pool_free(&s.folded_paths);
    free(s.launch_folders.items);
    kp_pool_free(&s.real_paths);
    kp_arena_free(&s.arena);
    return ok;
}
