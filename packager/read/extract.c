#include "packager/read/extract.h"

#include "base/output.h"
#include "base/path.h"
#include "base/table.h"
#include "base/text.h"
#include "packager/read/atlas.h"

static bool is_plain_part(const char *part, size_t length)
{
    return length > 2 || strspn(part, ".") < length;
}

/* False for "/a", "a//b", "./a" and "a/../b". */
static bool is_plain_name(const char *name)
{
    for (;; name++) {
        size_t length = strcspn(name, "/");
        if (!is_plain_part(name, length))
            return false;
        name += length;
        if (!*name)
            return true;
    }
}

/* Even a link that leads nowhere is refused: it may lead through a folder that is yet to be made.
 */
static bool check_for_links(const char *folder, const char *name, kp_diag *diag)
{
    kp_arena arena = {0};
    bool ok = true;
    for (size_t length = 0; ok && name[length];) {
        length += 1 + strcspn(name + length + 1, "/");
        const char *path =
            kp_path_join(&arena, folder, kp_arena_format(&arena, "%.*s", (int)length, name));
        if (kp_is_link(path)) {
            kp_fail(diag, KP_IN(path), "cannot extract '%s': this is a symbolic link", name);
            ok = kp_cure(diag, "remove the link, or extract into an empty folder");
        } else if (kp_look(path, NULL) != KP_FOLDER) {
            break;
        }
    }
    kp_arena_free(&arena);
    return ok;
}

static bool check_parts(const kp_reader *reader, const char *name, kp_diag *diag)
{
    kp_arena arena = {0};
    const char *fault = NULL;
    for (const char *part = name; !fault && *part; part += *part == '/') {
        size_t length = strcspn(part, "/");
        fault = kp_file_name_fault(kp_arena_slice(&arena, part, length));
        part += length;
    }
    kp_arena_free(&arena);
    if (!fault)
        return true;
    kp_fail(diag, KP_IN(reader->path), "cannot extract '%s': %s", name, fault);
    return kp_cure(diag, "'keapack cat' prints one asset, whatever its name");
}

static bool check_targets(const kp_reader *reader, const kp_listing *listing, const char *folder,
                          kp_diag *diag)
{
    bool ok = kp_look(folder, NULL) == KP_FOLDER || kp_fail_errno(diag, folder, "open");
    for (size_t i = 0; ok && i < listing->count; i++) {
        kp_label label = kp_label_of(reader, listing->items[i].guid);
        const char *name = kp_label_text(&label);
        if (is_plain_name(name))
            ok = check_parts(reader, name, diag) && check_for_links(folder, name, diag);
        else
            ok = kp_fail(diag, KP_IN(reader->path),
                         "cannot extract '%s': the name is not a path inside the folder", name);
    }
    return ok;
}

static bool write_block(void *output, uint64_t offset, const void *bytes, size_t size,
                        kp_diag *diag)
{
    return kp_output_write_at(output, offset, bytes, size, diag);
}

typedef struct extraction {
    const char *folder;
    kp_page_cache page;
    kp_table by_inode;
    kp_strings paths; /* that have been written */
    kp_arena arena;
} extraction;

/* A disk may take two names for one, such as those that differ in the case of an accented letter.
 */
static bool check_unwritten(const extraction *e, const char *path, kp_diag *diag)
{
    kp_stamp stamp;
    uint32_t other =
        kp_look(path, &stamp) == KP_FILE ? kp_table_get(&e->by_inode, stamp.inode) : KP_NONE;
    if (other == KP_NONE || !kp_is_one_name(path, e->paths.items[other]))
        return true;
    kp_fail(diag, KP_IN(path), "cannot extract: on this disk, that is the same file as '%s'",
            e->paths.items[other]);
    return kp_cure(diag, "'keapack cat' prints one asset, whatever its name");
}

/* The file is replaced, never written into, so its other hard links keep their contents. */
static bool extract_asset(const kp_reader *reader, const kea_asset *asset, extraction *e,
                          kp_diag *diag)
{
    kp_label label = kp_label_of(reader, asset->guid);
    const char *path = kp_path_join(&e->arena, e->folder, kp_label_text(&label));
    kp_output output;
    if (!check_unwritten(e, path, diag) || !kp_output_open(&output, path, diag))
        return false;
    if (!kp_stream_contents(reader, asset, &e->page, write_block, &output, diag)) {
        kp_output_abandon(&output);
        return false;
    }
    if (!kp_output_commit(&output, diag))
        return false;
    kp_table_set(&e->by_inode, output.stamp.inode, (uint32_t)e->paths.count);
    KP_PUSH(&e->paths, path);
    return true;
}

bool kp_extract_pack(const kp_reader *reader, const char *folder, kp_progress progress,
                     kp_diag *diag)
{
    kp_listing listing = {0};
    bool ok = kp_list_pack(reader, &listing, diag) && kp_make_folders(folder, diag) &&
              check_targets(reader, &listing, folder, diag);
    extraction e = {folder};
    size_t skipped = 0;
    kp_group_by_page(reader, &listing);
    for (size_t i = 0; ok && i < listing.count; i++) {
        if (kp_has_contents(reader, &listing.items[i]))
            ok = extract_asset(reader, &listing.items[i], &e, diag);
        else
            skipped++;
        kp_report_progress(progress, "extracting", i + 1, listing.count);
    }
    if (ok && skipped)
        kp_warn(diag, KP_IN(reader->path),
                "left out %zu image%s whose atlas page is cooked, or is in another pack", skipped,
                kp_plural(skipped));
    kp_buffer_free(&e.page.pixels);
    kp_table_free(&e.by_inode);
    free(e.paths.items);
    kp_arena_free(&e.arena);
    free(listing.items);
    return ok;
}
