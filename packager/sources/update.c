/* Takes in one changed path without listing the folders, where that is safe. */
#include "base/path.h"
#include "base/text.h"
#include "packager/sources/entries.h"

typedef struct change {
    kp_sources *sources;
    const kp_listing_options *listing;
    const char *path;
    kp_file_kind kind;
    kp_stamp stamp;
    bool is_edit;
    kp_arena arena;
} change;

/* What lies below `folder`, which the path may spell with or without the links that lead to it. */
static const char *part_below(change *c, const char *folder)
{
    const char *below = kp_path_below(kp_absolute_path(&c->arena, folder), c->path);
    const char *real = below ? NULL : kp_real_path(&c->arena, folder);
    return real ? kp_path_below(real, c->path) : below;
}

static bool is_above(change *c, const char *folder)
{
    const char *real = kp_real_path(&c->arena, folder);
    return !real || kp_path_below(c->path, real) ||
           kp_path_below(c->path, kp_absolute_path(&c->arena, folder));
}

static bool is_listed(const kp_strings *sorted, const char *text)
{
    return sorted->count &&
           bsearch(&text, sorted->items, sorted->count, sizeof text, kp_compare_strings);
}

/* A file with several names changes under all of them, so only a listing can follow it. */
static bool take_edit(change *c, kp_source *source)
{
    kp_table *by_inode = &c->sources->by_inode;
    if (c->kind != KP_FILE || kp_table_get(by_inode, source->stamp.inode) != source->handle ||
        kp_table_add(by_inode, c->stamp.inode, source->handle) != source->handle)
        return false;
    if (source->stamp.inode != c->stamp.inode)
        kp_table_remove(by_inode, source->stamp.inode);
    kp_restamp_source(c->sources, source, c->stamp);
    c->is_edit = true;
    return true;
}

static bool take_in(change *c, const kp_asset_folder *folder, const char *below)
{
    if (below[0] == '.' || strstr(below, "/."))
        return true;
    kp_buffer name = {0};
    kp_append_asset_name(&name, folder, below);
    const char *path = kp_path_join(&c->arena, folder->dir, below);
    kp_source *source = kp_find_source(c->sources, name.data, path);
    bool ok;
    if (source)
        ok = take_edit(c, source);
    else if (is_listed(&c->sources->folders, path) || is_listed(&c->sources->dangling, name.data))
        ok = false;
    else if (c->kind == KP_ABSENT) /* An editor's temporary file is gone by now. */
        ok = !kp_is_link(c->path);
    else
        ok = c->kind == KP_FILE && kp_is_passed_over(c->listing->project, name.data);
    kp_buffer_free(&name);
    return ok;
}

static bool is_own(change *c, const kp_asset_folder *folder, const char *own)
{
    const char *real = own ? kp_real_path(&c->arena, own) : NULL;
    const char *assets = kp_real_path(&c->arena, folder->dir);
    return real && assets && !kp_path_below(real, assets) && part_below(c, own);
}

bool kp_update_source(kp_sources *sources, const kp_listing_options *listing, const char *path)
{
    change c = {sources, listing, path};
    c.kind = kp_look(path, &c.stamp);
    kp_index_sources(sources);
    bool ok = true;
    KP_EACH (folder, &listing->project->folders) {
        const char *below = part_below(&c, folder->dir);
        if (!below || !below[0])
            ok = ok && !is_above(&c, folder->dir);
        else if (!take_in(&c, folder, below))
            ok = ok && (is_own(&c, folder, listing->project->location.state) ||
                        is_own(&c, folder, listing->cache));
    }
    /* A link among the assets may lead to this file. */
    if (!c.is_edit && c.kind == KP_FILE)
        ok = ok && kp_table_get(&sources->by_inode, c.stamp.inode) == KP_NONE;
    kp_arena_free(&c.arena);
    return ok;
}
