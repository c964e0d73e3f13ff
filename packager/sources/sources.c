/* Gives out handles and versions. */
#include "base/clock.h"
#include "base/text.h"
#include "kea.h"
#include "packager/sources/entries.h"

static uint64_t path_key(const char *name, const char *path)
{
    return kp_hash(path, strlen(path)) * 31 + kp_hash(name, strlen(name));
}

void kp_index_sources(kp_sources *sources)
{
    if (sources->by_path.count)
        return;
    kp_table_reserve(&sources->by_path, sources->count);
    kp_table_reserve(&sources->by_inode, sources->count);
    KP_EACH (source, &sources->files) {
        if (!source->name)
            continue;
        kp_table_add(&sources->by_path, path_key(source->name, source->path), source->handle);
        if (kp_table_add(&sources->by_inode, source->stamp.inode, source->handle) != source->handle)
            kp_table_set(&sources->by_inode, source->stamp.inode, KP_SHARED_INODE);
    }
}

kp_source *kp_find_source(kp_sources *sources, const char *name, const char *path)
{
    uint32_t handle =
        sources->by_path.count ? kp_table_get(&sources->by_path, path_key(name, path)) : KP_NONE;
    kp_source *source = handle == KP_NONE ? NULL : &sources->files.items[handle];
    return source && kp_equal(source->path, path) && kp_equal(source->name, name) ? source : NULL;
}

/* The name is nearly always the end of the path, and can share its bytes. */
static void keep_names(kp_source *source, const char *name, const char *path, kp_arena *arena)
{
    size_t name_length = strlen(name), path_length = strlen(path);
    source->path = kp_arena_slice(arena, path, path_length);
    source->name = source->path + (path_length > name_length ? path_length - name_length : 0);
    if (!kp_equal(source->name, name))
        source->name = kp_arena_string(arena, name);
}

uint32_t kp_add_source(kp_sources *sources, const char *name, const char *path, kp_stamp stamp)
{
    if (!sources->free_handles.count) {
        KP_PUSH(&sources->free_handles, (uint32_t)sources->files.count);
        KP_PUSH(&sources->files, (kp_source){0});
    }
    uint32_t handle = sources->free_handles.items[--sources->free_handles.count];
    uint32_t version = ++sources->last_version;
    kp_source *source = &sources->files.items[handle];
    *source = (kp_source){.guid = kea_name_guid(name),
                          .stamp = stamp,
                          .handle = handle,
                          .version = version,
                          .first_version = version};
    keep_names(source, name, path, &sources->names);
    sources->count++;
    sources->has_new_names = true;
    return handle;
}

void kp_restamp_source(kp_sources *sources, kp_source *source, kp_stamp stamp)
{
    if (source->is_settled && kp_same_stamp(source->stamp, stamp))
        return;
    source->stamp = stamp;
    source->version = ++sources->last_version;
    source->is_settled = false;
    KP_PUSH(&sources->edited, source->handle);
}

static void drop_unused_names(kp_sources *sources)
{
    kp_arena old = sources->names;
    sources->names = (kp_arena){0};
    KP_EACH (source, &sources->files)
        if (source->name)
            keep_names(source, source->name, source->path, &sources->names);
    kp_arena_free(&old);
    sources->unused_names = 0;
}

void kp_remove_unseen(kp_sources *sources, const bool *seen, size_t count)
{
    for (uint32_t handle = 0; handle < count; handle++) {
        if (seen[handle] || !sources->files.items[handle].name)
            continue;
        sources->files.items[handle] = (kp_source){.handle = handle};
        KP_PUSH(&sources->free_handles, handle);
        sources->count--;
        sources->unused_names++;
        sources->has_new_names = true;
    }
    if (sources->unused_names > sources->count)
        drop_unused_names(sources);
}

/* Without the wait, an edit between two readings could keep the stamp, and would then be cached
 * under the old digest. */
void kp_settle_sources(kp_sources *sources, const kp_indices *handles)
{
    size_t count = handles ? handles->count : sources->files.count;
    int64_t now = kp_file_clock(), latest = 0;
    for (size_t i = 0; i < count; i++) {
        const kp_source *source = &sources->files.items[handles ? handles->items[i] : i];
        int64_t time = source->is_settled ? 0 : kp_settling_time(source->stamp, now);
        latest = time > latest ? time : latest;
    }
    now = kp_wait_to_settle(latest);
    for (size_t i = 0; i < count; i++) {
        kp_source *source = &sources->files.items[handles ? handles->items[i] : i];
        source->is_settled = source->is_settled || kp_is_settled(source->stamp, now);
    }
}

void kp_settle_edits(kp_sources *sources)
{
    kp_indices edited = sources->edited;
    kp_settle_sources(sources, &edited);
}

void kp_free_sources(kp_sources *sources)
{
    free(sources->files.items);
    free(sources->dangling.items);
    free(sources->folders.items);
    free(sources->edited.items);
    free(sources->free_handles.items);
    kp_table_free(&sources->by_path);
    kp_table_free(&sources->by_inode);
    kp_arena_free(&sources->names);
    kp_arena_free(&sources->folder_names);
    *sources = (kp_sources){0};
}

bool kp_digest_sources(const kp_sources *sources, kp_digest *digest)
{
    *digest = (kp_digest){0};
    KP_EACH (source, &sources->files) {
        if (!source->name)
            continue;
        if (!source->is_settled)
            return false;
        struct {
            kp_stamp stamp;
            uint64_t guid, path;
        } facts = {source->stamp, source->guid, kp_hash(source->path, strlen(source->path))};
        kp_digest_include(digest, kp_digest_of(&facts, sizeof facts));
    }
    KP_EACH (name, &sources->dangling)
        kp_digest_include(digest, kp_digest_of(*name, strlen(*name)));
    KP_EACH (path, &sources->folders)
        kp_digest_include(digest, kp_digest_of(*path, strlen(*path) + 1));
    return true;
}
