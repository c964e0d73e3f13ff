#include "packager/live/interests.h"

#include "base/events.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/ninja/sources.h"

/* False if it had those kinds already. */
static bool mark(kp_interests *interests, const char *path, unsigned kinds)
{
    uint32_t number = kp_pool_add(&interests->paths, path, strlen(path));
    if (number == interests->kinds.count)
        KP_PUSH(&interests->kinds, 0);
    bool is_new = kinds & ~interests->kinds.items[number];
    interests->kinds.items[number] |= kinds;
    return is_new;
}

/* What a path means also changes with each folder and link on the way to it, so those are followed
 * too, whether or not they exist yet. The project's folder and those above it stay where they are.
 */
static void add_file(kp_interests *interests, const char *path, unsigned kind)
{
    kp_arena *arena = &interests->arena;
    kp_strings waiting = {0};
    if (path)
        KP_PUSH(&waiting, kp_absolute_path(arena, path));
    while (waiting.count) {
        path = waiting.items[--waiting.count];
        if (!mark(interests, path, kind) || kp_is_root(path) ||
            kp_path_below(path, interests->root))
            continue;
        const char *folder = kp_path_folder(arena, path), *target = kp_link_target(arena, path);
        KP_PUSH(&interests->folders, folder);
        KP_PUSH(&waiting, folder);
        KP_PUSH(&waiting, kp_path_as_listed(arena, path));
        if (target)
            KP_PUSH(&waiting, kp_absolute_path(arena, target));
    }
    free(waiting.items);
}

static void add_folder(kp_interests *interests, const char *path, unsigned kind)
{
    path = kp_absolute_path(&interests->arena, path);
    mark(interests,
         kp_arena_format(&interests->arena, "%s%s", path, kp_path_leaf(path)[0] ? "/" : ""), kind);
    KP_PUSH(&interests->folders, path);
}

typedef void file_visitor(void *context, const char *path, unsigned kind);

static void visit_all(const kp_strings *paths, unsigned kind, file_visitor *visit, void *context)
{
    KP_EACH (path, paths)
        visit(context, *path, kind);
}

static void visit_files(const kp_workspace *workspace, const kp_other_files *others,
                        file_visitor *visit, void *context)
{
    static const char *const own[] = {KP_PROJECT_FILE, KP_KESA_FILE, KP_KET_FILE};
    kp_arena scratch = {0};
    for (size_t i = 0; i < KP_COUNT(own); i++)
        visit(context, kp_path_join(&scratch, workspace->options.location.root, own[i]),
              KP_OF_PROJECT);
    visit_all(&others->link, KP_OF_LINK, visit, context);
    visit_all(&others->bases, KP_OF_PROJECT, visit, context);
    visit_all(&others->traces, KP_OF_PROJECT, visit, context);
    visit_all(&others->code, KP_OF_CODE, visit, context);
    if (others->lock)
        visit(context, others->lock, KP_OF_LOCK);
    const kp_project *project = workspace->loaded;
    if (project) {
        /* Lua says how the code is compiled, too. */
        visit_all(&project->lua_files, KP_OF_PROJECT | KP_OF_CODE, visit, context);
        visit_all(&project->lua_sought, KP_OF_PROJECT | KP_OF_CODE, visit, context);
        KP_EACH (folder, &project->folders)
            visit(context, folder->dir, KP_OF_ASSETS);
        kp_strings tools = kp_list_tool_files(project, &scratch);
        visit_all(&tools, KP_OF_PROJECT, visit, context);
    }
    kp_arena_free(&scratch);
}

static void add_visited(void *interests, const char *path, unsigned kind)
{
    add_file(interests, path, kind);
    /* A new file in a folder of `tools` is a part of the tool. */
    if (kind == KP_OF_PROJECT && path && kp_look(path, NULL) == KP_FOLDER)
        add_folder(interests, path, kind);
}

kp_interests kp_find_interests(const kp_workspace *workspace, const kp_strings *links,
                               const kp_other_files *others)
{
    kp_interests interests = {0};
    const char *root = kp_real_path(&interests.arena, workspace->options.location.root);
    interests.root = root ? root : "/";
    interests.lock = others->lock ? kp_absolute_path(&interests.arena, others->lock) : NULL;
    visit_files(workspace, others, add_visited, &interests);
    KP_EACH (folder, &workspace->sources.folders) {
        add_folder(&interests, *folder, KP_OF_ASSETS);
        if (kp_is_link(*folder))
            add_file(&interests, *folder, KP_OF_ASSETS);
    }
    KP_EACH (link, links)
        add_file(&interests, kp_link_target(&interests.arena, *link), KP_OF_ASSETS);
    KP_EACH (folder, &others->code_folders)
        add_folder(&interests, *folder, KP_OF_CODE);
    KP_SORT_UNIQUE(&interests.folders, kp_compare_strings);
    return interests;
}

static void digest_visited(void *digest, const char *path, unsigned kind)
{
    (void)kind;
    kp_digest_add_string(digest, path);
}

kp_digest kp_digest_interests(const kp_workspace *workspace, const kp_other_files *others)
{
    kp_digest digest = {0};
    visit_files(workspace, others, digest_visited, &digest);
    visit_all(&others->code_folders, 0, digest_visited, &digest);
    return digest;
}

static unsigned kinds_of(const kp_interests *interests, const char *path, size_t length)
{
    uint32_t number = kp_pool_find(&interests->paths, path, length);
    return number == KP_NONE ? 0 : interests->kinds.items[number];
}

bool kp_is_header(const char *path)
{
    static const char *const endings[] = {".h",   ".hh",  ".hpp", ".hxx", ".h++",
                                          ".inc", ".inl", ".ipp", ".tpp", ".def"};
    for (size_t i = 0; i < KP_COUNT(endings); i++)
        if (kp_ends_with_folded(path, endings[i]))
            return true;
    return false;
}

unsigned kp_interest_in(const kp_interests *interests, const char *path, bool is_folder,
                        bool *is_inside)
{
    const char *leaf = kp_path_leaf(path);
    unsigned around = leaf[0] == '.' ? 0 : kinds_of(interests, path, (size_t)(leaf - path));
    if (!is_folder && kp_source_kind_of(path) == KP_NOT_CODE && !kp_is_header(path))
        around &= ~(unsigned)KP_OF_CODE;
    unsigned own = kinds_of(interests, path, strlen(path));
    *is_inside = around & ~own & KP_OF_ASSETS;
    return around | own;
}

void kp_free_interests(kp_interests *interests)
{
    kp_pool_free(&interests->paths);
    free(interests->kinds.items);
    free(interests->folders.items);
    kp_arena_free(&interests->arena);
    *interests = (kp_interests){0};
}
