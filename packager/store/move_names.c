#include "packager/store/move_names.h"

#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/store/captures.h"

typedef struct naming {
    kp_edit *edit;
    kp_move *move;
    const char *to;  /* as typed */
    bool into;       /* `to` is a folder to put things in */
    kp_pool missing; /* names that records hold and no asset has, and their sheets' */
    kp_diag *diag;
} naming;

/* A folder or a glob. */
typedef struct group {
    const char *name;
    const kp_glob *glob; /* NULL for a folder */
    const char *prefix;  /* of every name in it */
    size_t dropped;      /* how many bytes of each name `to` replaces */
} group;

const kp_moved_file *kp_moved_file_of(const kp_edit *edit, const kp_move *move, const char *name)
{
    uint32_t index = kp_table_get(&move->by_name, kea_name_guid(name));
    if (index != KP_NONE)
        return &move->files.items[index];
    /* A file may have a '#' in its own name. */
    uint32_t asset = strchr(name, '#') ? kp_find_asset(&edit->before, name) : KP_NONE;
    if (asset != KP_NONE && !edit->before.assets.items[asset].piece)
        return NULL;
    kp_buffer sheet = {0};
    for (const char *end = name; index == KP_NONE && (end = strchr(end, '#')); end++) {
        kp_truncate(&sheet, 0);
        kp_append(&sheet, name, (size_t)(end - name));
        index = kp_table_get(&move->by_name, kea_name_guid(kp_buffer_text(&sheet)));
    }
    kp_buffer_free(&sheet);
    const kp_moved_file *file = index == KP_NONE ? NULL : &move->files.items[index];
    return file && kp_compare_folded(name, file->from, strlen(file->from)) == 0 ? file : NULL;
}

const char *kp_moved_name(kp_edit *edit, const kp_move *move, const char *name)
{
    const kp_moved_file *file = kp_moved_file_of(edit, move, name);
    if (file && file->from_renamed && kp_equal_folded(name, file->from_renamed))
        return file->to_renamed;
    return file ? kp_arena_format(&edit->arena, "%s%s", file->to, name + strlen(file->from)) : NULL;
}

const char *kp_moved_path(const kp_edit *edit, const kp_move *move, const kp_asset *asset)
{
    const kp_moved_file *file = kp_moved_file_of(edit, move, asset->name);
    return file && file->to_path ? file->to_path : asset->path;
}

static const kp_asset *asset_named(const kp_edit *edit, const char *name)
{
    uint32_t index = kp_find_asset(&edit->before, name);
    return index == KP_NONE ? NULL : &edit->before.assets.items[index];
}

static void note_if_missing(naming *n, const char *name)
{
    if (asset_named(n->edit, name))
        return;
    for (const char *end = name; (end = strchr(end, '#')); end++)
        kp_pool_add(&n->missing, name, (size_t)(end - name));
    kp_pool_add(&n->missing, name, strlen(name));
}

/* These are left to follow a file that has moved already, as after a killed `mv`. */
static void find_missing(naming *n)
{
    KP_EACH (record, &n->edit->store.assets.all) {
        note_if_missing(n, record->name);
        KP_EACH (field, &record->fields)
            if (kp_field_names_asset(field))
                note_if_missing(n, field->value);
    }
}

/* The file goes to the asset folder with the longest `at` that starts its new name. In a tie, it
 * stays in the folder that holds it now. */
static const char *path_for(kp_edit *edit, const kp_moved_file *file)
{
    const char *path = NULL;
    size_t best_rank = 0;
    KP_EACH (folder, &edit->loaded->folders) {
        const char *dir = folder->dir;
        const char *inside = kp_path_join(&edit->arena, dir, "x");
        bool holds_it = strncmp(file->from_path, inside, strlen(inside) - 1) == 0;
        size_t rank = 1 + 2 * strlen(folder->at) + holds_it;
        if (kp_starts_with(file->to, folder->at) && rank > best_rank) {
            path = kp_path_join(&edit->arena, dir, file->to + strlen(folder->at));
            best_rank = rank;
        }
    }
    return path;
}

static const char *with_extension_of(kp_edit *edit, const char *name, const char *other)
{
    return kp_arena_join(&edit->arena, name, (size_t)(kp_path_extension(name) - name),
                         kp_path_extension(other));
}

/* An asset that a cooker renames may be moved by either name, and both change. */
static void find_both_names(kp_edit *edit, const kp_asset *asset, kp_moved_file *file)
{
    if (kp_equal_folded(kp_path_extension(file->to), kp_path_extension(asset->new_name)))
        file->to = with_extension_of(edit, file->to, asset->name);
    file->from = asset->name;
    file->from_renamed = asset->new_name;
    file->to_renamed = with_extension_of(edit, file->to, asset->new_name);
}

static bool add_asset(naming *n, const kp_asset *asset, kp_moved_file file)
{
    if (asset->piece) {
        kp_fail(n->diag, KP_NOWHERE, "'%s' is a piece, which has no file of its own", file.from);
        return kp_cure(n->diag, "move its sheet");
    }
    if (asset->new_name)
        find_both_names(n->edit, asset, &file);
    bool stays = kp_equal(asset->name, file.to);
    if (stays && !n->move->is_of_one_name)
        return true;
    const kp_asset *other = asset_named(n->edit, file.to);
    if (stays || (other && other != asset)) {
        kp_fail(n->diag, KP_NOWHERE, "there is an asset '%s' already", file.to);
        return kp_cure(n->diag, "choose another name");
    }
    file.from_path = asset->path;
    file.to_path = path_for(n->edit, &file);
    if (!file.to_path) {
        kp_fail(n->diag, KP_NOWHERE, "no asset folder can hold '%s'", file.to);
        return kp_cure(n->diag, "start the name with the `at` of one of them");
    }
    KP_PUSH(&n->move->files, file);
    return true;
}

static const char *name_in_target(naming *n, const char *rest)
{
    return kp_name_typed(n->edit, kp_arena_format(&n->edit->arena, "%s%s", n->to, rest), n->diag);
}

static bool add_name(naming *n, const char *name)
{
    kp_moved_file file = {name, name_in_target(n, n->into ? kp_path_leaf(name) : "")};
    const kp_asset *asset = asset_named(n->edit, name);
    if (!file.to || asset)
        return file.to && add_asset(n, asset, file);
    if (!asset_named(n->edit, file.to))
        return kp_refuse_unknown_asset(n->edit, name, n->diag);
    KP_PUSH(&n->move->files, file);
    return true;
}

/* Its `to` is NULL after an error. */
static kp_moved_file member_of(naming *n, const group *g, const char *name)
{
    kp_arena *arena = &n->edit->arena;
    kp_moved_file file = {name};
    for (const char *c = name + g->dropped; *c; c++)
        file.depth += *c == '/';
    const char *to = g->glob ? kp_fill_captures(n->to, g->glob, name, arena, n->diag) : n->to;
    const char *rest = n->into || !g->glob ? name + g->dropped : "";
    if (to)
        file.to = kp_name_typed(n->edit, kp_arena_format(arena, "%s%s", to, rest), n->diag);
    return file;
}

static bool holds(const group *g, const char *name)
{
    return g->glob ? kp_glob_matches(g->glob, name, NULL)
                   : kp_compare_folded(name, g->prefix, strlen(g->prefix)) == 0;
}

static void find_members(const naming *n, const group *g, kp_indices *found)
{
    const kp_catalog *catalog = &n->edit->before;
    kp_selector selector = {.text = g->name, .glob = g->glob};
    if (g->glob) {
        kp_select(catalog, &(kp_selection){&selector, 1}, found, n->diag);
        return;
    }
    uint32_t asset, end;
    for (kp_prefix_range(catalog, g->prefix, &asset, &end); asset < end; asset++)
        if (!catalog->assets.items[asset].piece)
            KP_PUSH(found, asset);
}

static bool add_group(naming *n, const group *g)
{
    kp_indices found = {0};
    find_members(n, g, &found);
    size_t count = found.count;
    bool ok = true;
    for (size_t i = 0; ok && i < found.count; i++) {
        const kp_asset *asset = &n->edit->before.assets.items[found.items[i]];
        kp_moved_file file =
            member_of(n, g, g->glob ? kp_matched_name(g->glob, asset) : asset->name);
        ok = file.to && add_asset(n, asset, file);
    }
    free(found.items);
    KP_EACH (name, &n->missing.strings) {
        if (!ok || !holds(g, *name) || asset_named(n->edit, *name))
            continue;
        kp_moved_file file = member_of(n, g, kp_arena_string(&n->edit->arena, *name));
        const kp_asset *arrived = file.to ? asset_named(n->edit, file.to) : NULL;
        ok = file.to;
        if (arrived && !arrived->piece) {
            KP_PUSH(&n->move->files, file);
            count++;
        }
    }
    return ok && (count || kp_refuse_unknown_asset(n->edit, g->name, n->diag));
}

static bool is_folder(const naming *n, const group *g)
{
    uint32_t first, end;
    kp_prefix_range(&n->edit->before, g->prefix, &first, &end);
    bool found = first < end;
    KP_EACH (name, &n->missing.strings)
        found = found || holds(g, *name);
    return found;
}

static bool add_folder(naming *n, group *g)
{
    g->dropped = n->into ? (size_t)(kp_path_leaf(g->name) - g->name) : strlen(g->name);
    const char *inside = member_of(n, g, kp_arena_format(&n->edit->arena, "%sx", g->prefix)).to;
    if (inside && holds(g, inside) && strlen(inside) > strlen(g->prefix) + 1) {
        kp_fail(n->diag, KP_NOWHERE, "the folder '%s' cannot move into itself", g->name);
        return kp_cure(n->diag, "to move the files in it, give the glob '%s*'", g->prefix);
    }
    return inside && add_group(n, g);
}

static bool add_glob(naming *n, group *g)
{
    g->glob = kp_compile_glob(&n->edit->arena, g->name, KP_NOWHERE, n->diag);
    if (!g->glob)
        return false;
    if (!n->into && !g->glob->is_literal && !(g->glob->capture_count && kp_find_capture(n->to))) {
        kp_fail(n->diag, KP_NOWHERE, "what '%s' matches cannot all be named '%s'", g->name, n->to);
        return kp_cure(n->diag, "for a folder, write '%s/'", n->to);
    }
    g->dropped = (size_t)(kp_path_leaf(g->glob->prefix) - g->glob->prefix);
    return add_group(n, g);
}

static bool add_typed(naming *n, const char *typed)
{
    const char *name = kp_name_typed(n->edit, typed, n->diag);
    if (!name)
        return false;
    if (asset_named(n->edit, name) || kp_pool_find(&n->missing, name, strlen(name)) != KP_NONE)
        return add_name(n, name);
    n->move->is_of_one_name = false;
    group g = {name, .prefix = kp_arena_format(&n->edit->arena, "%s/", name)};
    return is_folder(n, &g) ? add_folder(n, &g) : add_glob(n, &g);
}

static int compare_files(const void *left, const void *right)
{
    const kp_moved_file *a = left, *b = right;
    int order = kp_compare_folded(a->from, b->from, SIZE_MAX);
    return order ? order : strcmp(a->to, b->to);
}

static bool index_files(kp_move *move, kp_diag *diag)
{
    KP_SORT_UNIQUE(&move->files, compare_files);
    kp_table by_new_name = {0};
    bool ok = true;
    for (uint32_t i = 0; ok && i < move->files.count; i++) {
        const kp_moved_file *file = &move->files.items[i];
        uint32_t same = kp_table_add(&move->by_name, kea_name_guid(file->from), i);
        uint32_t rival = kp_table_add(&by_new_name, kea_name_guid(file->to), i);
        if (file->from_renamed)
            kp_table_add(&move->by_name, kea_name_guid(file->from_renamed), i);
        if (same != i)
            ok = kp_fail(diag, KP_NOWHERE, "'%s' would move both to '%s' and to '%s'", file->from,
                         move->files.items[same].to, file->to);
        else if (rival != i)
            ok = kp_fail(diag, KP_NOWHERE, "'%s' and '%s' would both be named '%s'",
                         move->files.items[rival].from, file->from, file->to);
    }
    kp_table_free(&by_new_name);
    return ok || kp_cure(diag, "move them in separate commands");
}

bool kp_name_moved_files(kp_edit *edit, const kp_strings *from, const char *to, kp_move *move,
                         kp_diag *diag)
{
    bool into = kp_ends_with_folded(to, "/") || kp_ends_with_folded(to, "\\");
    if (from->count > 1 && !into) {
        kp_fail(diag, KP_NOWHERE, "several assets cannot all be named '%s'", to);
        return kp_cure(diag, "for a folder, write '%s/'", to);
    }
    if (!to[0])
        return kp_fail(diag, KP_NOWHERE, "'' cannot be an asset's name");
    naming n = {edit, move, to, into, .diag = diag};
    move->is_of_one_name = from->count == 1;
    find_missing(&n);
    bool ok = true;
    KP_EACH (typed, from)
        ok = ok && add_typed(&n, *typed);
    kp_pool_free(&n.missing);
    if (ok && !move->files.count)
        return kp_fail(diag, KP_NOWHERE, "there is nothing to move to '%s'", to);
    return ok && index_files(move, diag);
}
