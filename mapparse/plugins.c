#include "mapparse/plugins.h"

#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "base/tree.h"
#include "mapparse/scan.h"
#include "mapparse/window.h"

typedef struct search {
    const char *folder;
    kp_strings candidates;
    kp_pool folders, real_paths; /* those already seen */
    kp_arena arena;
} search;

static bool is_plugin_folder(const char *leaf)
{
    static const char *const names[] = {"plugins", "plug-ins", "plugin", "modules", "mods",
                                        "addons",  "lib",      "lib32",  "lib64",   "libs"};
    for (size_t i = 0; i < KP_COUNT(names); i++)
        if (kp_equal_folded(leaf, names[i]))
            return true;
    return false;
}

static bool is_named_like_library(const kp_tree_entry *entry)
{
    static const char *const endings[] = {".so", ".dll", ".dylib", ".bundle", ".wasm"};
    if (kp_ends_with_folded(entry->leaf, ".debug"))
        return false;
    for (size_t i = 0; i < KP_COUNT(endings); i++)
        if (kp_ends_with_folded(entry->leaf, endings[i]))
            return true;
    return strstr(entry->leaf, ".so.") || strstr(entry->path, "/Contents/MacOS/");
}

static bool note_entry(void *context, const kp_tree_entry *entry)
{
    search *s = context;
    if (entry->kind == KP_FOLDER)
        return strchr(entry->path, '/') || is_plugin_folder(entry->leaf);
    if (entry->kind == KP_FILE && is_named_like_library(entry))
        KP_PUSH(&s->candidates,
                kp_path_join(&s->arena, s->folder, kp_arena_string(&s->arena, entry->path)));
    return false;
}

/* A folder that cannot be listed is skipped without an error. */
static void list_candidates(search *s, const char *folder)
{
    kp_diag ignored = {0};
    s->folder = folder;
    kp_walk_tree(folder, note_entry, s, &ignored);
    kp_diag_free(&ignored);
}

static void list_beside(search *s, const char *folder)
{
    s->candidates.count = 0;
    list_candidates(s, folder);
    if (kp_equal(kp_path_leaf(folder), "MacOS"))
        list_candidates(s, kp_path_folder(&s->arena, folder));
}

static bool is_new(search *s, const char *path)
{
    const char *real = kp_real_path(&s->arena, path);
    size_t known = s->real_paths.strings.count;
    return real && kp_pool_add(&s->real_paths, real, strlen(real)) == known;
}

static bool can_load_libraries(const char *path)
{
    static const char *const loaders[] = {"dlopen", "LoadLibrary", "SDL_LoadObject", "NSBundle"};
    kp_diag ignored = {0};
    kp_input input;
    bool found = false;
    if (kp_input_open(&input, path, &ignored)) {
        for (size_t i = 0; !found && i < KP_COUNT(loaders); i++)
            found = kp_extent_mentions(&input, (kp_extent){0, input.stamp.size}, loaders[i]);
        kp_input_close(&input);
    }
    kp_diag_free(&ignored);
    return found;
}

static size_t count_further_ids(const char *path, const kp_ids *live)
{
    kp_diag ignored = {0};
    kp_executable library;
    kp_ids ids = {0};
    size_t count = 0;
    if (kp_executable_open(&library, path, &ignored)) {
        if (library.is_library && kp_scan_executable(&library, &ids, &ignored))
            KP_EACH (id, &ids)
                count +=
                    id->kind != KP_ID_CANARY && id->kind != KP_ID_WEAK && !kp_ids_have(live, *id);
        kp_executable_close(&library);
    }
    free(ids.items);
    kp_diag_free(&ignored);
    return count;
}

static void look_beside(search *s, const char *host, const kp_ids *live, kp_diag *diag)
{
    const char *folder = kp_path_folder(&s->arena, host);
    if (kp_pool_find(&s->folders, folder, strlen(folder)) != KP_NONE)
        return;
    list_beside(s, folder);
    if (s->candidates.count > 0 && !can_load_libraries(host))
        return;
    kp_pool_add(&s->folders, folder, strlen(folder));
    KP_SORT(&s->candidates, kp_compare_strings);
    KP_EACH (path, &s->candidates) {
        size_t count = is_new(s, *path) ? count_further_ids(*path, live) : 0;
        if (count == 0)
            continue;
        kp_warn(diag, KP_IN(*path),
                "%s may load this as a plug-in, and it holds %zu ID%s that no given module has",
                host, count, kp_plural(count));
        kp_set_cure(diag, "add --exe %s, or move it away if it is no part of this build", *path);
    }
}

void kp_warn_of_plugins(const kp_strings *executables, const kp_ids *live, kp_diag *diag)
{
    search s = {0};
    KP_EACH (path, executables)
        is_new(&s, *path);
    KP_EACH (path, executables)
        look_beside(&s, *path, live, diag);
    free(s.candidates.items);
    kp_pool_free(&s.folders);
    kp_pool_free(&s.real_paths);
    kp_arena_free(&s.arena);
}

kp_digest kp_digest_plugins(const kp_strings *executables)
{
    search s = {0};
    kp_digest all = {0};
    KP_EACH (host, executables) {
        list_beside(&s, kp_path_folder(&s.arena, *host));
        KP_EACH (path, &s.candidates) {
            kp_stamp stamp = {0};
            kp_look(*path, &stamp);
            kp_digest one = kp_digest_of(&stamp, sizeof stamp);
            kp_digest_add_string(&one, *path);
            kp_digest_include(&all, one);
        }
    }
    free(s.candidates.items);
    kp_arena_free(&s.arena);
    return all;
}
