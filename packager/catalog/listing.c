/* Finds the files of the asset folders, and names them. */
#include "base/clock.h"
#include "base/encoding.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "kea.h"
#include "packager/catalog/select.h"
#include "packager/catalog/stages.h"

/* One of keapack's own files, which lie among the assets when those are the project's folder. */
typedef struct own_file {
    const char *leaf;
    uint64_t inode;
} own_file;

typedef struct listing {
    kp_catalog *catalog;
    const kp_project *project;
    const kp_asset_folder *folder;
    kp_diag *diag;
    KP_ARRAY(own_file) own;
    kp_buffer name;
} listing;

static bool is_litter(const char *leaf)
{
    static const char *const endings[] = {"~", ".bak", ".swp", ".blend1", ".kea"};
    for (size_t i = 0; i < KP_COUNT(endings); i++)
        if (kp_ends_with_folded(leaf, endings[i]))
            return true;
    return kp_equal_folded(leaf, "Thumbs.db") || kp_equal_folded(leaf, "desktop.ini") ||
           kp_equal(leaf, "Icon\r") || (leaf[0] == '#' && leaf[strlen(leaf) - 1] == '#');
}

static void note_own_file(listing *l, const char *path)
{
    kp_stamp stamp;
    if (kp_look(path, &stamp) != KP_ABSENT)
        KP_PUSH(&l->own, (own_file){kp_path_leaf(path), stamp.inode});
}

static bool is_own_file(const listing *l, const kp_tree_entry *entry)
{
    KP_EACH (own, &l->own)
        if (own->inode == entry->stamp.inode && kp_equal(own->leaf, entry->leaf))
            return true;
    return false;
}

/* Whether `ignore` covers all that could be below the folder `name`, which ends in a slash. */
static bool ignores_folder(const kp_selection *ignore, const char *name)
{
    bool covered = false;
    KP_EACH (selector, ignore)
        covered =
            !selector->takes_back && (covered || (kp_ends_with_folded(selector->text, "**") &&
                                                  kp_glob_matches(selector->glob, name, NULL)));
    return covered;
}

/* Git's habit: a folder's bare name. Here it selects no file, and the folder's files could ship. */
static void refuse_bare_folder(listing *l)
{
    KP_EACH (selector, &l->project->ignore) {
        if (selector->takes_back || strpbrk(kp_path_leaf(selector->text), "*{") ||
            !kp_glob_matches(selector->glob, l->name.data, NULL))
            continue;
        kp_fail(l->diag, selector->place, "in `ignore`, '%s' names the folder '%s', not its files",
                selector->text, l->name.data);
        kp_cure(l->diag, "write '%s/**'", selector->text);
    }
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

static void add_file(listing *l, const kp_tree_entry *entry, bool is_utf8)
{
    kp_catalog *catalog = l->catalog;
    const char *path = kp_path_join(&catalog->arena, l->folder->dir, entry->path);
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
        /* The name is nearly always the end of the path, and can share its bytes. */
        size_t length = strlen(path);
        const char *name = path + (length > l->name.size ? length - l->name.size : 0);
        if (!kp_equal(name, l->name.data))
            name = kp_arena_string(&catalog->arena, l->name.data);
        KP_PUSH(&catalog->assets, (kp_asset){.name = name,
                                             .path = path,
                                             .guid = kea_name_guid(name),
                                             .stamp = entry->stamp,
                                             .has_ids = true,
                                             .is_scanned = true});
    }
}

static bool visit(void *context, const kp_tree_entry *entry)
{
    listing *l = context;
    kp_catalog *catalog = l->catalog;
    if (is_own_file(l, entry) || catalog->assets.count > KP_MOST_ASSETS)
        return false;
    kp_truncate(&l->name, 0);
    kp_append_string(&l->name, l->folder->at);
    bool is_utf8 = kp_append_nfc(&l->name, entry->path);
    if (!is_utf8)
        kp_append_printable(&l->name, entry->path);

    if (entry->kind == KP_FOLDER) {
        kp_append_char(&l->name, '/');
        if (ignores_folder(&l->project->ignore, l->name.data))
            return false;
        kp_truncate(&l->name, l->name.size - 1);
        refuse_bare_folder(l);
        KP_PUSH(&catalog->folders, kp_path_join(&catalog->arena, l->folder->dir, entry->path));
    } else if (is_litter(entry->leaf) || kp_globs_select(&l->project->ignore, l->name.data)) {
        return false;
    } else if (entry->kind == KP_ABSENT) {
        KP_PUSH(&catalog->dangling, kp_arena_string(&catalog->arena, l->name.data));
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

/* Only two asset folders can bring this about, and such a pack could not be extracted. */
static void check_files_as_folders(const kp_catalog *catalog, kp_place place, kp_diag *diag)
{
    kp_buffer folder = {0};
    KP_EACH (asset, &catalog->assets) {
        uint32_t first, end;
        kp_truncate(&folder, 0);
        kp_append_format(&folder, "%s/", asset->name);
        kp_prefix_range(catalog, folder.data, &first, &end);
        if (first == end)
            continue;
        kp_fail(diag, place, "'%s' is both a file and a folder", asset->name);
        kp_detail(diag, "%s", asset->path);
        kp_detail(diag, "%s", catalog->assets.items[first].path);
        kp_cure(diag, "rename one; two asset folders can be kept apart with `at`");
    }
    kp_buffer_free(&folder);
}

/* Else an edit between two readings could keep the stamp, and be cached under the old digest. */
static int64_t wait_for_newest(const kp_catalog *catalog)
{
    int64_t now = kp_file_clock(), latest = 0;
    KP_EACH (asset, &catalog->assets) {
        int64_t time = kp_settling_time(asset->stamp, now);
        latest = time > latest ? time : latest;
    }
    return kp_wait_to_settle(latest);
}

bool kp_list_assets(kp_catalog *catalog, const kp_project *project, unsigned jobs, kp_diag *diag)
{
    *catalog = (kp_catalog){0};
    size_t errors = diag->errors;
    listing l = {.catalog = catalog, .project = project, .diag = diag};
    note_own_file(&l, KP_BUILD_FOLDER);
    note_own_file(&l, KP_KESA_FILE);
    note_own_file(&l, KP_KET_FILE);
    KP_EACH (file, &project->lua_files)
        note_own_file(&l, *file);
    KP_EACH (folder, &project->folders) {
        l.folder = folder;
        KP_PUSH(&catalog->folders, folder->dir);
        if (kp_look(folder->dir, NULL) == KP_FOLDER)
            kp_walk_tree_on(jobs, folder->dir, visit, &l, diag);
        else
            report_no_folder(folder, diag);
    }
    free(l.own.items);
    kp_buffer_free(&l.name);
    if (catalog->assets.count > KP_MOST_ASSETS) {
        kp_fail(diag, project->place, "the project is past the limit of %d assets", KP_MOST_ASSETS);
        return kp_cure(diag, "check that `assets` names the right folders");
    }

    catalog->listed_at = wait_for_newest(catalog);
    return diag->errors == errors;
}

bool kp_digest_listing(const kp_catalog *catalog, kp_digest *digest)
{
    *digest = (kp_digest){0};
    KP_EACH (asset, &catalog->assets) {
        if (!kp_is_settled(asset->stamp, catalog->listed_at))
            return false;
        struct {
            kp_stamp stamp;
            uint64_t guid, path;
        } facts = {asset->stamp, asset->guid, kp_hash(asset->path, strlen(asset->path))};
        kp_digest_include(digest, kp_digest_of(&facts, sizeof facts));
    }
    KP_EACH (name, &catalog->dangling)
        kp_digest_include(digest, kp_digest_of(*name, strlen(*name)));
    KP_EACH (path, &catalog->folders)
        kp_digest_include(digest, kp_digest_of(*path, strlen(*path) + 1));
    return true;
}

bool kp_order_files(kp_catalog *catalog, const kp_project *project, kp_diag *diag)
{
    size_t errors = diag->errors;
    KP_SORT(&catalog->dangling, kp_compare_strings);
    KP_SORT(&catalog->folders, kp_compare_strings);
    kp_index_assets(catalog, project->place, diag);
    if (project->folders.count > 1)
        check_files_as_folders(catalog, project->place, diag);
    return diag->errors == errors;
}
