/* A search path is guessed from each reference that dangles although some asset ends in it, and is
 * kept if the next scan finds something through it. */
#include "packager/init/rehearsal.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"

/* A round may find files whose own includes need another folder. */
enum { MOST_ROUNDS = 8, MOST_GUESSES = 256 };

typedef struct rehearsal {
    kp_arena *arena;
    kp_survey *survey;
    kp_strings include_guesses, lua_guesses; /* folders: "", or ending in a slash */

    /* Of the latest round. */
    kp_strings includes, shaders, lua_folders; /* the guesses that served, and whom */
    kp_strings dangling;
    kp_diag problems;
} rehearsal;

static void add_once(kp_strings *list, const char *text)
{
    if (!kp_strings_have(list, text))
        KP_PUSH(list, text);
}

/* Guesses the first folder that holds `path`. `namesakes` has the assets in order of file name. */
static void guess_folder(rehearsal *r, const kp_strings *namesakes, const char *path,
                         kp_strings *guesses)
{
    const char *leaf = kp_path_leaf(path);
    size_t first = 0, length = strlen(path);
    for (size_t end = namesakes->count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (kp_compare_folded(kp_path_leaf(namesakes->items[middle]), leaf, SIZE_MAX) < 0)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < namesakes->count && guesses->count < MOST_GUESSES; i++) {
        const char *name = namesakes->items[i];
        if (!kp_equal_folded(kp_path_leaf(name), leaf))
            return;
        size_t size = strlen(name);
        if (size > length && name[size - length - 1] == '/' && kp_ends_with_folded(name, path)) {
            add_once(guesses, kp_arena_slice(r->arena, name, size - length));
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

static void note_script_reference(rehearsal *r, const kp_strings *namesakes,
                                  const kp_reference *reference, const kp_resolution *found)
{
    /* The first two candidates come from the asset folder's own "?.lua" and "?/init.lua". */
    const char *plain = reference->names.items[0] + 1;
    if (found->asset == KP_NONE) {
        for (size_t i = 0; i < 2 && i < reference->names.count; i++)
            guess_folder(r, namesakes, reference->names.items[i] + 1, &r->lua_guesses);
        return;
    }
    const char *stem = kp_arena_slice(r->arena, plain, (size_t)(kp_path_extension(plain) - plain));
    const char *folder = guess_behind(&r->lua_guesses, found->written, stem);
    if (folder)
        add_once(&r->lua_folders, folder);
}

static void note_other_reference(rehearsal *r, const kp_strings *namesakes, const char *owner,
                                 const kp_reference *reference, const kp_resolution *found)
{
    if (found->asset == KP_NONE) {
        guess_folder(r, namesakes, found->written, &r->include_guesses);
        return;
    }
    /* An #include that is found through the folders has the last of them in its last candidate. */
    const kp_strings *folders = &r->survey->shader_includes;
    const char *last = reference->names.items[reference->names.count - 1];
    const char *last_folder = folders->count ? folders->items[folders->count - 1] : NULL;
    if (!last_folder || last[0] != '/' || !kp_starts_with(last + 1, last_folder))
        return;
    const char *folder =
        guess_behind(&r->include_guesses, found->written, last + 1 + strlen(last_folder));
    if (!folder)
        return;
    add_once(&r->includes, folder);
    const char *extension = kp_path_extension(owner);
    add_once(&r->shaders, extension[0] ? kp_literal_glob(r->arena, "**", extension) : "**");
}

static void note_references(rehearsal *r, kp_catalog *catalog, const kp_strings *namesakes,
                            uint32_t asset, kp_scan *scan)
{
    const char *owner = catalog->assets.items[asset].name;
    KP_EACH (reference, &scan->references) {
        if (reference->kind != KP_NEEDS || !reference->names.count)
            continue;
        kp_resolution found = kp_resolve(catalog, asset, reference, &scan->arena);
        if (found.asset == KP_NONE)
            KP_PUSH(&r->dangling, kp_literal_glob(r->arena, "", found.written));
        if (is_script(owner))
            note_script_reference(r, namesakes, reference, &found);
        else
            note_other_reference(r, namesakes, owner, reference, &found);
    }
}

static void scan_all(rehearsal *r, kp_project *project, kp_catalog *catalog)
{
    kp_strings namesakes = {0};
    KP_EACH (asset, &catalog->assets)
        KP_PUSH(&namesakes, asset->name);
    KP_SORT(&namesakes, compare_by_leaf);
    kp_scan scan = {0};
    for (uint32_t i = 0; i < catalog->assets.count; i++)
        if (kp_scan_asset(project, catalog, i, &scan, &r->problems))
            note_references(r, catalog, &namesakes, i, &scan);
    KP_EACH (link, &catalog->dangling)
        KP_PUSH(&r->dangling, kp_literal_glob(r->arena, "", *link));
    kp_free_scan(&scan);
    free(namesakes.items);
}

static bool write_project(const kp_survey *survey, kp_diag *diag)
{
    kp_buffer text = {0};
    kp_append_first_project(&text, survey);
    bool ok = kp_write_file(KP_PROJECT_FILE, text.data, text.size, diag);
    kp_buffer_free(&text);
    return ok;
}

static kp_strings kept(kp_arena *arena, const kp_strings *list)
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

static bool rehearse(rehearsal *r, kp_diag *diag)
{
    r->includes.count = r->shaders.count = r->lua_folders.count = r->dangling.count = 0;
    kp_diag_free(&r->problems);
    if (!write_project(r->survey, diag))
        return false;
    kp_catalog catalog = {0};
    kp_project *project = kp_load_project(KP_HERE, NULL, &r->problems);
    if (project && kp_build_catalog(&catalog, project, &r->problems))
        scan_all(r, project, &catalog);
    kp_free_catalog(&catalog);
    kp_free_project(project);
    return true;
}

static bool find_search_paths(rehearsal *r, kp_diag *diag)
{
    static const char *everything = "**";
    kp_survey *survey = r->survey;
    if (survey->has_scripts)
        KP_PUSH(&r->lua_guesses, "");
    for (int round = 0; round < MOST_ROUNDS; round++) {
        size_t guesses = r->include_guesses.count + r->lua_guesses.count;
        survey->shaders = (kp_strings){&everything, 1};
        survey->shader_includes = kept(r->arena, &r->include_guesses);
        survey->lua_path = lua_path_of(r->arena, &r->lua_guesses);
        if (!rehearse(r, diag))
            return false;
        if (guesses == r->include_guesses.count + r->lua_guesses.count)
            break;
    }
    survey->shaders = kept(r->arena, &r->shaders);
    survey->shader_includes = kept(r->arena, &r->includes);
    survey->lua_path = lua_path_of(r->arena, &r->lua_folders);
    return (!r->include_guesses.count && !r->lua_guesses.count) || rehearse(r, diag);
}

static void pass_on_problems(const kp_diag *problems, kp_diag *diag)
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
    rehearsal r = {.arena = arena, .survey = survey};
    bool ok = find_search_paths(&r, diag);
    KP_SORT_UNIQUE(&r.dangling, kp_compare_strings);
    survey->dangling = kept(arena, &r.dangling);
    pass_on_problems(&r.problems, diag);
    kp_diag_free(&r.problems);
    free(r.include_guesses.items);
    free(r.lua_guesses.items);
    free(r.includes.items);
    free(r.shaders.items);
    free(r.lua_folders.items);
    free(r.dangling.items);
    return ok && write_project(survey, diag);
}
