#include "packager/ninja/sources.h"

#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "packager/ninja/plan.h"

kp_source_kind kp_source_kind_of(const char *path)
{
    static const struct {
        const char *extension;
        kp_source_kind kind;
    } kinds[] = {
        {".c", KP_C_SOURCE},     {".cc", KP_CXX_SOURCE},   {".cpp", KP_CXX_SOURCE},
        {".cxx", KP_CXX_SOURCE}, {".c++", KP_CXX_SOURCE},  {".s", KP_ASSEMBLY},
        {".h", KP_HEADER},       {".hh", KP_HEADER},       {".hpp", KP_HEADER},
        {".hxx", KP_HEADER},     {".inl", KP_HEADER},      {".o", KP_LINKER_INPUT},
        {".a", KP_LINKER_INPUT}, {".so", KP_LINKER_INPUT},
    };
    const char *extension = kp_path_extension(path);
    if (kp_equal(extension, ".C")) /* as compilers have it */
        return KP_CXX_SOURCE;
    for (size_t i = 0; i < KP_COUNT(kinds); i++)
        if (kp_equal_folded(extension, kinds[i].extension))
            return kinds[i].kind;
    return KP_NOT_CODE;
}

static bool can_be_built(const char *path)
{
    kp_source_kind kind = kp_source_kind_of(path);
    return kind != KP_NOT_CODE && kind != KP_HEADER;
}

/* The search for one selector's files. */
typedef struct search {
    kp_arena *arena;
    const kp_selector *selector;
    const char *root; /* "" or ending in a slash */
    size_t deepest;   /* the most slashes that a match can hold */
    kp_strings *found;
    const char *passed_over; /* a match that is no source */
    const char *state;
    const char *skipped; /* a state folder that the search met */
} search;

static size_t count_slashes(const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == '/' || *text == '\\';
    return count;
}

static bool has_been_built_in(kp_arena *arena, const char *folder)
{
    return kp_look(kp_path_join(arena, folder, KP_BUILD_LOCK), NULL) == KP_FILE &&
           kp_look(kp_path_join(arena, folder, KP_OBJECTS_FOLDER), NULL) == KP_FOLDER;
}

const char *kp_state_folder_of(kp_arena *arena, const char *state, const char *folder)
{
    /* Compare real paths, since "../game/build" and links lead there too. */
    const char *const known[] = {state, KP_BUILD_FOLDER}, *real = kp_real_path(arena, folder);
    for (size_t i = 0; real && i < KP_COUNT(known); i++) {
        const char *top = kp_real_path(arena, known[i]);
        if (top && kp_path_below(top, real))
            return known[i];
    }
    if (!has_been_built_in(arena, folder))
        return NULL;
    char *name = kp_arena_string(arena, folder);
    return kp_tidy_file_path(name) ? name : NULL;
}

static bool skips(search *s, const char *folder)
{
    const char *state = kp_state_folder_of(s->arena, s->state, folder);
    if (state && (!s->skipped || strcmp(state, s->skipped) < 0))
        s->skipped = state;
    return state != NULL;
}

static bool may_hold_matches(search *s, const char *folder)
{
    const char *prefix = s->selector->glob->prefix;
    size_t shared = strlen(prefix) < strlen(folder) ? strlen(prefix) : strlen(folder);
    if (count_slashes(folder) > s->deepest || kp_compare_folded(folder, prefix, shared) != 0)
        return false;
    return !skips(s, folder);
}

static bool visit(void *context, const kp_tree_entry *entry)
{
    search *s = context;
    bool is_folder = entry->kind == KP_FOLDER;
    kp_buffer path = {0};
    kp_append_format(&path, "%s%s%s", s->root, entry->path, is_folder ? "/" : "");
    bool enter = is_folder && may_hold_matches(s, path.data);
    if (!is_folder && kp_glob_matches(s->selector->glob, path.data, NULL)) {
        if (can_be_built(path.data))
            KP_PUSH(s->found, kp_arena_string(s->arena, path.data));
        else if (!s->passed_over || strcmp(path.data, s->passed_over) < 0)
            s->passed_over = kp_arena_string(s->arena, path.data);
    }
    kp_buffer_free(&path);
    return enter;
}

/* The deepest folder of the prefix that exists as spelt. Below it, letter case is ignored. */
static const char *starting_folder(kp_arena *arena, const char *prefix)
{
    char *folder = kp_arena_string(arena, prefix);
    for (size_t end = strlen(folder); end > 0; folder[--end] = '\0')
        if (folder[end - 1] == '/' && kp_look(folder, NULL) == KP_FOLDER)
            break;
    return folder;
}

static bool add_matches(search *s, kp_diag *diag)
{
    const char *pattern = s->selector->text;
    s->root = starting_folder(s->arena, s->selector->glob->prefix);
    s->deepest = strstr(pattern, "**") ? SIZE_MAX : count_slashes(pattern);
    const char *root = s->root[0] ? s->root : ".";
    return skips(s, root) || kp_walk_tree(root, visit, s, diag);
}

/* Returns whether anything matched. */
static bool take_back(const kp_selector *selector, kp_strings *found)
{
    size_t kept = 0, before = found->count;
    KP_EACH (path, found)
        if (!kp_glob_matches(selector->glob, *path, NULL))
            found->items[kept++] = *path;
    found->count = kept;
    return kept < before;
}

static bool refuse_unmatched(const search *s, kp_diag *diag)
{
    kp_fail(diag, s->selector->place, "%s in sources matches no source file", s->selector->text);
    if (s->passed_over)
        kp_detail(diag, "%s is not C, C++, assembly, an object or a library", s->passed_over);
    if (s->skipped)
        kp_detail(diag, "%s/ is keapack's own, and is never searched", s->skipped);
    return kp_cure(diag, "correct the pattern, which starts at the project's folder, or write "
                         "`optional` before it");
}

static bool apply(kp_arena *arena, const kp_selector *selector, const char *state,
                  kp_strings *found, kp_diag *diag)
{
    search s = {.arena = arena, .selector = selector, .found = found, .state = state};
    size_t before = found->count;
    if (!selector->takes_back && !add_matches(&s, diag))
        return false;
    bool matched = selector->takes_back ? take_back(selector, found) : found->count > before;
    return matched || selector->optional || refuse_unmatched(&s, diag);
}

bool kp_find_sources(kp_arena *arena, const kp_sku *sku, const char *state, kp_strings *paths,
                     kp_diag *diag)
{
    bool ok = true;
    *paths = (kp_strings){0};
    KP_EACH (selector, &sku->sources)
        ok &= apply(arena, selector, state, paths, diag);
    KP_EACH (path, paths) {
        char *tidy = kp_arena_string(arena, *path);
        kp_tidy_file_path(tidy);
        *path = tidy;
        if (kp_look(tidy, NULL) != KP_FILE) {
            kp_fail(diag, KP_IN(tidy), "this source is not a regular file, or a link to one");
            ok = kp_cure(diag, "repair it, or take it out with \"!%s\" in sources", tidy);
        }
    }
    KP_SORT_UNIQUE(paths, kp_compare_strings);
    KP_SETTLE(arena, paths);
    if (ok && paths->count == 0) {
        kp_fail(diag, sku->place, "SKU '%s' has no sources to compile", sku->name);
        return kp_cure(diag, "add game { sources = { \"src/*.c\" } }, or code = false for a SKU "
                             "of data alone; after another build system, use 'keapack pack'");
    }
    return ok;
}
