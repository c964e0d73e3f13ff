/* Finds the files of the asset folders, and names them. */
#include "base/encoding.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "packager/project/selector_index.h"
#include "packager/sources/entries.h"

/* One of keapack's own files, which lie among the assets when those are the project's folder. */
typedef struct own_file {
    const char *leaf;
    uint64_t inode;
} own_file;

typedef struct listing {
    kp_sources *sources;
    const kp_project *project;
    const kp_asset_folder *folder;
    kp_diag *diag;
    KP_ARRAY(own_file) own;
    bool *seen;        /* by handle */
    size_t known, met; /* the handles that there were before, and the files found so far */
    kp_strings dangling, folders;
    kp_arena folder_names, scratch;
    kp_buffer name, path;
} listing;

static bool is_litter(const char *leaf)
{
    static const char *const endings[] = {"~",          ".bak",      ".swp",
                                          ".blend1",    ".kea",      ".kea.live",
                                          ".live.lock", ".keacache", "keacache.lock"};
    for (size_t i = 0; i < KP_COUNT(endings); i++)
        if (kp_ends_with_folded(leaf, endings[i]))
            return true;
    return kp_equal_folded(leaf, "Thumbs.db") || kp_equal_folded(leaf, "desktop.ini") ||
           kp_equal(leaf, "Icon\r") || (leaf[0] == '#' && leaf[strlen(leaf) - 1] == '#');
}

bool kp_is_passed_over(const kp_project *project, const char *name)
{
    return is_litter(kp_path_leaf(name)) || kp_globs_select(&project->ignore, name);
}

bool kp_append_asset_name(kp_buffer *name, const kp_asset_folder *folder, const char *below)
{
    kp_append_string(name, folder->at);
    bool is_utf8 = kp_append_nfc(name, below);
    if (!is_utf8)
        kp_append_printable(name, below);
    return is_utf8;
}

static void note_own_file(listing *l, const char *path)
{
    kp_stamp stamp;
    if (!path || kp_look(path, &stamp) == KP_ABSENT)
        return;
    const char *real = kp_real_path(&l->scratch, path);
    KP_PUSH(&l->own, (own_file){kp_path_leaf(path), stamp.inode});
    if (real)
        KP_PUSH(&l->own, (own_file){kp_path_leaf(real), stamp.inode});
}

static bool is_own_file(const listing *l, const kp_tree_entry *entry)
{
    KP_EACH (own, &l->own)
        if (own->inode == entry->stamp.inode && kp_equal(own->leaf, entry->leaf))
            return true;
    return false;
}

/* What a run with another -B has left: a SKU's folder, or the state folder of `build`. */
static bool is_state_folder(listing *l, const char *path)
{
    static const char *const signs[] = {"keapack.record", "_runtime/kea.c"};
    for (size_t i = 0; i < KP_COUNT(signs); i++)
        if (kp_look(kp_path_join(&l->scratch, path, signs[i]), NULL) == KP_FILE)
            return true;
    return false;
}

/* Whether `ignore` covers all that could be below the folder `name`, which ends in a slash. */
static bool ignores_folder(const kp_selection *ignore, const char *name)
{
    kp_shortlist list = kp_shortlist_for(ignore->index, ignore->count, name);
    size_t after = 0;
    for (size_t i = list.count; !after && i-- > 0;) {
        const kp_selector *selector = &ignore->items[kp_shortlisted(&list, i)];
        if (!selector->takes_back && kp_ends_with_folded(selector->text, "**") &&
            kp_glob_matches(selector->glob, name, NULL))
            after = kp_shortlisted(&list, i) + 1;
    }
    kp_free_shortlist(&list);
    for (size_t i = after; after && i < ignore->count; i++)
        if (ignore->items[i].takes_back)
            return false;
    return after > 0;
}

/* Git's habit: a folder's bare name. Here it selects no file, and the folder's files could ship. */
static void refuse_bare_folder(listing *l)
{
    const kp_selection *ignore = &l->project->ignore;
    kp_shortlist list = kp_shortlist_for(ignore->index, ignore->count, l->name.data);
    for (size_t i = 0; i < list.count; i++) {
        const kp_selector *selector = &ignore->items[kp_shortlisted(&list, i)];
        if (selector->takes_back || strpbrk(kp_path_leaf(selector->text), "*{") ||
            !kp_glob_matches(selector->glob, l->name.data, NULL))
            continue;
        kp_fail(l->diag, selector->place, "in `ignore`, '%s' names the folder '%s', not its files",
                selector->text, l->name.data);
        kp_cure(l->diag, "write '%s/**'", selector->text);
    }
    kp_free_shortlist(&list);
}

static const char *name_fault(const char *name, bool is_utf8)
{
    if (!is_utf8)
        return "is not UTF-8";
    for (const char *c = name; *c; c++) {
        if (*c == '\\')
            return "has a backslash, which look-ups would take for a slash";
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            return "has a control character";
    }
    return NULL;
}

static void enter_file(listing *l, const char *path, kp_stamp stamp)
{
    kp_source *source = kp_find_source(l->sources, l->name.data, path);
    uint32_t handle = source ? source->handle : KP_NONE;
    /* One folder may be given twice, which the catalog reports as a clash of names. */
    if (source && !l->seen[handle])
        kp_restamp_source(l->sources, source, stamp);
    else
        handle = kp_add_source(l->sources, l->name.data, path, stamp);
    if (handle < l->known)
        l->seen[handle] = true;
    l->met++;
}

/* As kp_path_join does, but in memory that is used again. */
static const char *path_of(listing *l, const kp_tree_entry *entry)
{
    const char *dir = l->folder->dir;
    kp_truncate(&l->path, 0);
    if (dir[0] && !kp_equal(dir, ".")) {
        kp_append(&l->path, dir, strlen(dir) - (dir[strlen(dir) - 1] == '/'));
        kp_append_char(&l->path, '/');
    }
    kp_append_string(&l->path, entry->path);
    return l->path.data;
}

static void add_file(listing *l, const kp_tree_entry *entry, bool is_utf8)
{
    const char *path = path_of(l, entry);
    const char *fault = name_fault(l->name.data, is_utf8);
    if (entry->kind == KP_SPECIAL) {
        kp_warn(l->diag, KP_IN(path), "this is not a regular file, so it is no asset");
        kp_cure(l->diag, "remove it, or add it to the project's `ignore`");
    } else if (fault) {
        kp_fail(l->diag, KP_IN(path), "the file's name %s", fault);
        kp_cure(l->diag, "rename it, or add it to the project's `ignore`");
    } else if (l->name.size > KP_LONGEST_NAME) {
        kp_fail(l->diag, KP_IN(path), "the name is past the limit of %d bytes", KP_LONGEST_NAME);
        kp_cure(l->diag, "shorten it, or the folders above it");
    } else {
        enter_file(l, path, entry->stamp);
    }
}

static bool visit(void *context, const kp_tree_entry *entry)
{
    listing *l = context;
    if (is_own_file(l, entry) || l->met > KP_MOST_ASSETS)
        return false;
    kp_truncate(&l->name, 0);
    bool is_utf8 = kp_append_asset_name(&l->name, l->folder, entry->path);
    if (entry->kind == KP_FOLDER) {
        kp_append_char(&l->name, '/');
        if (ignores_folder(&l->project->ignore, l->name.data) ||
            is_state_folder(l, path_of(l, entry)))
            return false;
        kp_truncate(&l->name, l->name.size - 1);
        refuse_bare_folder(l);
        KP_PUSH(&l->folders, kp_arena_string(&l->folder_names, path_of(l, entry)));
    } else if (kp_is_passed_over(l->project, l->name.data)) {
        return false;
    } else if (entry->kind == KP_ABSENT) {
        KP_PUSH(&l->dangling, kp_arena_string(&l->folder_names, l->name.data));
    } else {
        add_file(l, entry, is_utf8);
    }
    return true;
}

typedef struct folder_guess {
    kp_spelling near;
    kp_arena arena;
} folder_guess;

static bool consider_folder(void *context, const kp_tree_entry *entry)
{
    folder_guess *guess = context;
    if (entry->kind == KP_FOLDER)
        kp_consider(&guess->near, kp_arena_string(&guess->arena, entry->leaf));
    return false;
}

static void report_no_folder(const kp_asset_folder *folder, kp_diag *diag)
{
    folder_guess guess = {.near.word = kp_path_leaf(folder->dir)};
    const char *above = kp_path_folder(&guess.arena, folder->dir);
    kp_diag ignored = {0};
    kp_walk_tree(above, consider_folder, &guess, &ignored);
    kp_diag_free(&ignored);
    kp_fail(diag, folder->place, "there is no asset folder '%s'", folder->dir);
    if (guess.near.best)
        kp_cure(diag, "did you mean '%s'?", kp_path_join(&guess.arena, above, guess.near.best));
    else
        kp_cure(diag, "make it, or set `assets` in `project` to the folder that has them");
    kp_arena_free(&guess.arena);
}

static void note_own_files(listing *l, const char *cache)
{
    kp_location location = l->project->location;
    note_own_file(l, location.state);
    note_own_file(l, cache);
    note_own_file(l, kp_path_join(&l->scratch, location.root, KP_BUILD_FOLDER));
    note_own_file(l, kp_path_join(&l->scratch, location.root, KP_KESA_FILE));
    note_own_file(l, kp_path_join(&l->scratch, location.root, KP_KET_FILE));
    KP_EACH (file, &l->project->lua_files)
        note_own_file(l, *file);
}

/* keapack's own files could not be told from the assets there. */
static bool check_apart(listing *l, const kp_asset_folder *folder, const char *own)
{
    const char *real = own ? kp_real_path(&l->scratch, own) : NULL;
    const char *assets = kp_real_path(&l->scratch, folder->dir);
    if (!real || !assets || !kp_equal(real, assets))
        return true;
    kp_fail(l->diag, folder->place, "the asset folder '%s' is also where keapack keeps its %s",
            folder->dir, own == l->project->location.state ? "state" : "cache");
    return kp_cure(l->diag, "give keapack a folder of its own");
}

static bool are_equal(const kp_strings *a, const kp_strings *b)
{
    bool equal = a->count == b->count;
    for (size_t i = 0; equal && i < a->count; i++)
        equal = kp_equal(a->items[i], b->items[i]);
    return equal;
}

/* Leaves in the listing whichever lists are to be freed. */
static void take_folders(listing *l)
{
    kp_sources *sources = l->sources, old = *sources;
    KP_SORT(&l->dangling, kp_compare_strings);
    KP_SORT(&l->folders, kp_compare_strings);
    if (are_equal(&l->dangling, &old.dangling) && are_equal(&l->folders, &old.folders))
        return;
    sources->has_new_names = true;
    sources->dangling = l->dangling;
    sources->folders = l->folders;
    sources->folder_names = l->folder_names;
    l->dangling = old.dangling;
    l->folders = old.folders;
    l->folder_names = old.folder_names;
}

static void free_listing(listing *l)
{
    free(l->own.items);
    free(l->seen);
    free(l->dangling.items);
    free(l->folders.items);
    kp_arena_free(&l->folder_names);
    kp_arena_free(&l->scratch);
    kp_buffer_free(&l->name);
    kp_buffer_free(&l->path);
}

bool kp_list_sources(kp_sources *sources, const kp_listing_options *how, kp_diag *diag)
{
    size_t errors = diag->errors;
    listing l = {.sources = sources, .project = how->project, .diag = diag};
    l.known = sources->files.count;
    l.seen = kp_alloc(l.known, sizeof *l.seen);
    kp_index_sources(sources);
    note_own_files(&l, how->cache);
    KP_EACH (folder, &l.project->folders) {
        l.folder = folder;
        KP_PUSH(&l.folders, kp_arena_string(&l.folder_names, folder->dir));
        if (!check_apart(&l, folder, l.project->location.state) ||
            !check_apart(&l, folder, how->cache))
            break;
        if (kp_look(folder->dir, NULL) == KP_FOLDER)
            kp_walk_tree_on(how->jobs, folder->dir, visit, &l, diag);
        else
            report_no_folder(folder, diag);
    }
    kp_table_free(&sources->by_path);
    kp_table_free(&sources->by_inode);
    kp_remove_unseen(sources, l.seen, l.known);
    take_folders(&l);
    free_listing(&l);
    if (sources->count > KP_MOST_ASSETS) {
        kp_fail(diag, l.project->place, "the project is past the limit of %d assets",
                KP_MOST_ASSETS);
        return kp_cure(diag, "check that `assets` names the right folders");
    }
    kp_settle_sources(sources, NULL);
    return diag->errors == errors;
}
