/* Guesses search paths in rounds. When a reference finds nothing but an asset's name ends in it,
 * that asset's folder is a guess. A guess is kept if the next round finds something through it. */
#include "packager/init/trial_scan.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"

/* A round may find files whose own includes need another folder. */
enum { MOST_ROUNDS = 8, MOST_GUESSES = 256 };

typedef struct trial {
    kp_arena *arena;
    kp_survey *survey;
    kp_strings include_guesses, lua_guesses; /* folders: "", or ending in a slash */

    /* Of the latest round. */
    kp_strings includes, shaders, lua_folders; /* the guesses that worked, and their users */
    kp_strings dangling;
    kp_diag problems;
} trial;

static void add_once(kp_strings *list, const char *text)
{
    if (!kp_strings_have(list, text))
        KP_PUSH(list, text);
}

/* Guesses the first folder that holds `path`. `by_leaf` has the assets in order of file name. */
static void guess_folder(trial *t, const kp_strings *by_leaf, const char *path, kp_strings *guesses)
{
    const char *leaf = kp_path_leaf(path);
    size_t first = 0, length = strlen(path);
    for (size_t end = by_leaf->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (kp_compare_folded(kp_path_leaf(by_leaf->items[middle]), leaf, SIZE_MAX) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < by_leaf->count && guesses->count < MOST_GUESSES; i++) {
        const char *name = by_leaf->items[i];
        if (!kp_equal_folded(kp_path_leaf(name), leaf))
            return;
        size_t size = strlen(name);
        if (size > length && name[size - length - 1] == '/' && kp_ends_with_folded(name, path)) {
            add_once(guesses, kp_arena_slice(t->arena, name, size - length));
            return;
        }
    }
}

static int compare_by_leaf(const void *a, const void *b)
{
    const char *x = *(const char *const *)a, *y = *(const char *const *)b;
    int order = kp_compare_folded(kp_path_leaf(x), kp_path_leaf(y), SIZE_MAX);
    return order ? order : strcmp(x, y);
}

static bool is_script(const char *name)
{
    return kp_ends_with_folded(name, ".lua");
}

/* The longest of the guesses that `written` was made from, or NULL. */
static const char *guess_behind(const kp_strings *guesses, const char *written, const char *plain)
{
    const char *best = NULL;
    KP_EACH (folder, guesses)
        if (written[0] == '/' && kp_starts_with(written + 1, *folder) &&
            kp_starts_with(written + 1 + strlen(*folder), plain) &&
            (!best || strlen(*folder) > strlen(best)))
            best = *folder;
    return best;
}

static void note_script_reference(trial *t, const kp_strings *by_leaf,
                                  const kp_reference *reference, const kp_resolution *found)
{
    /* The first two candidates come from the asset folder's own "?.lua" and "?/init.lua". */
    const char *plain = reference->names.items[0] + 1;
    if (found->asset == KP_NONE) {
        for (size_t i = 0; i < 2 && i < reference->names.count; i++)
            guess_folder(t, by_leaf, reference->names.items[i] + 1, &t->lua_guesses);
        return;
    }
    const char *stem = kp_arena_slice(t->arena, plain, (size_t)(kp_path_extension(plain) - plain));
    const char *folder = guess_behind(&t->lua_guesses, found->written, stem);
    if (folder)
        add_once(&t->lua_folders, folder);
}

static void note_other_reference(trial *t, const kp_strings *by_leaf, const char *owner,
                                 const kp_reference *reference, const kp_resolution *found)
{
    if (found->asset == KP_NONE) {
        guess_folder(t, by_leaf, found->written, &t->include_guesses);
        return;
    }
    /* An #include that is found through the folders has the last of them in its last candidate. */
    const kp_strings *folders = &t->survey->shader_includes;
    const char *last = reference->names.items[reference->names.count - 1];
    const char *last_folder = folders->count ? folders->items[folders->count - 1] : NULL;
    if (!last_folder || last[0] != '/' || !kp_starts_with(last + 1, last_folder))
        return;
    const char *folder =
        guess_behind(&t->include_guesses, found->written, last + 1 + strlen(last_folder));
    if (!folder)
        return;
    add_once(&t->includes, folder);
    const char *extension = kp_path_extension(owner);
    add_once(&t->shaders, extension[0] ? kp_literal_glob(t->arena, "**", extension) : "**");
}

static void note_references(trial *t, kp_catalog *catalog, const kp_strings *by_leaf,
                            uint32_t asset, kp_scan *scan)
{
    const char *owner = catalog->assets.items[asset].name;
    KP_EACH (reference, &scan->references) {
        if (reference->kind != KP_NEEDS || !reference->names.count)
            continue;
        kp_resolution found = kp_resolve(catalog, asset, reference, &scan->arena);
        if (found.asset == KP_NONE)
            KP_PUSH(&t->dangling, kp_literal_glob(t->arena, "", found.written));
        if (is_script(owner))
            note_script_reference(t, by_leaf, reference, &found);
        else
            note_other_reference(t, by_leaf, owner, reference, &found);
    }
}

static void scan_all(trial *t, kp_catalog *catalog)
{
    kp_strings by_leaf = {0};
    KP_EACH (asset, &catalog->assets)
        KP_PUSH(&by_leaf, asset->name);
    KP_SORT(&by_leaf, compare_by_leaf);
    kp_scan scan = {0};
    for (uint32_t i = 0; i < catalog->assets.count; i++)
        if (kp_scan_asset(catalog, i, &scan, &t->problems))
            note_references(t, catalog, &by_leaf, i, &scan);
    KP_EACH (link, &catalog->dangling)
        KP_PUSH(&t->dangling, kp_literal_glob(t->arena, "", *link));
    kp_free_scan(&scan);
    free(by_leaf.items);
}

static bool write_project(const kp_survey *survey, kp_diag *diag)
{
    kp_buffer text = {0};
    kp_append_first_project(&text, survey);
    bool ok = kp_write_file(KP_PROJECT_FILE, text.data, text.size, diag);
    kp_buffer_free(&text);
    return ok;
}

static kp_strings copy_list(kp_arena *arena, const kp_strings *list)
{
    return (kp_strings){kp_arena_copy(arena, list->items, list->count, sizeof *list->items),
                        list->count};
}

static kp_strings lua_path_of(kp_arena *arena, const kp_strings *folders)
{
    kp_strings path = {0};
    KP_EACH (folder, folders) {
        KP_PUSH(&path, kp_arena_format(arena, "%s?.lua", *folder));
        KP_PUSH(&path, kp_arena_format(arena, "%s?/init.lua", *folder));
    }
    KP_SETTLE(arena, &path);
    return path;
}

static bool run_round(trial *t, kp_diag *diag)
{
    t->includes.count = t->shaders.count = t->lua_folders.count = t->dangling.count = 0;
    kp_diag_free(&t->problems);
    if (!write_project(t->survey, diag))
        return false;
    kp_catalog catalog = {0};
    kp_project *project = kp_load_project((kp_location){".", t->survey->state}, NULL, &t->problems);
    if (project && kp_open_catalog(&catalog, project, &t->problems))
        scan_all(t, &catalog);
    kp_free_catalog(&catalog);
    kp_free_project(project);
    return true;
}

static bool find_search_paths(trial *t, kp_diag *diag)
{
    static const char *everything = "**";
    kp_survey *survey = t->survey;
    if (survey->has_scripts)
        KP_PUSH(&t->lua_guesses, "");
    for (int round = 0; round < MOST_ROUNDS; round++) {
        size_t guesses = t->include_guesses.count + t->lua_guesses.count;
        survey->shaders = (kp_strings){&everything, 1};
        survey->shader_includes = copy_list(t->arena, &t->include_guesses);
        survey->lua_path = lua_path_of(t->arena, &t->lua_guesses);
        if (!run_round(t, diag))
            return false;
        if (guesses == t->include_guesses.count + t->lua_guesses.count)
            break;
    }
    survey->shaders = copy_list(t->arena, &t->shaders);
    survey->shader_includes = copy_list(t->arena, &t->includes);
    survey->lua_path = lua_path_of(t->arena, &t->lua_folders);
    return (!t->include_guesses.count && !t->lua_guesses.count) || run_round(t, diag);
}

static void warn_of_problems(const kp_diag *problems, kp_diag *diag)
{
    KP_EACH (message, &problems->messages) {
        if (!message->is_error)
            continue;
        kp_warn(diag, message->place, "the build will stop here: %s", message->cause);
        if (message->cure)
            kp_cure(diag, "%s", message->cure);
    }
}

bool kp_write_first_project(kp_arena *arena, kp_survey *survey, kp_diag *diag)
{
    trial t = {.arena = arena, .survey = survey};
    bool ok = find_search_paths(&t, diag);
    KP_SORT_UNIQUE(&t.dangling, kp_compare_strings);
    survey->dangling = copy_list(arena, &t.dangling);
    warn_of_problems(&t.problems, diag);
    kp_diag_free(&t.problems);
    free(t.include_guesses.items);
    free(t.lua_guesses.items);
    free(t.includes.items);
    free(t.shaders.items);
    free(t.lua_folders.items);
    free(t.dangling.items);
    return ok && write_project(survey, diag);
}
