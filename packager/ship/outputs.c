#include "packager/ship/outputs.h"

#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "base/tree.h"
#include "packager/read/reader.h"

bool kp_peek_kind(const char *path, kea_pack_kind *kind)
{
    unsigned char header[KEA_HEADER_SIZE];
    kp_diag ignored = {0};
    kp_input input;
    bool is_pack = kp_input_open(&input, path, &ignored);
    if (is_pack) {
        is_pack = kp_input_read_at(&input, 0, header, sizeof header, &ignored) &&
                  memcmp(header, KEA_MAGIC, KEA_MAGIC_SIZE) == 0 &&
                  kea_load32(header + KEA_HEADER_KIND) <= KEA_PACK_VOLUME;
        kp_input_close(&input);
    }
    if (is_pack)
        *kind = (kea_pack_kind)kea_load32(header + KEA_HEADER_KIND);
    kp_diag_free(&ignored);
    return is_pack;
}

static bool is_member(kea_pack_kind kind)
{
    return kind == KEA_PACK_PART || kind == KEA_PACK_VOLUME;
}

bool kp_is_one_of_files(const char *path, const kp_strings *paths)
{
    KP_EACH (other, paths)
        if (kp_is_one_name(path, *other))
            return true;
    return false;
}

bool kp_check_outputs(const kp_pack_files *files, const kp_strings *bases, kp_diag *diag)
{
    KP_EACH (file, files) {
        kea_pack_kind kind;
        if (!kp_peek_kind(file->path, &kind))
            continue;
        if (kp_is_one_of_files(file->path, bases))
            kp_fail(diag, KP_IN(file->path), "this is a base, so it cannot be the output too");
        else if (file == files->items && is_member(kind))
            kp_fail(diag, KP_IN(file->path), "this is one of the files of another pack");
        else if (file != files->items && !is_member(kind))
            kp_fail(diag, KP_IN(file->path), "`split` would overwrite this pack");
        else
            continue;
        return kp_cure(diag, "move it, or choose another output with -o");
    }
    return true;
}

typedef struct search {
    const char *path;
    kp_arena arena;
    kp_strings found;
} search;

/* NAME.x.2.kea is a volume of NAME.x.kea, which may be a pack in its own right. */
static bool has_other_owner(search *s, const char *member)
{
    const char *dot = strchr(member, '.');
    if (!dot)
        return false;
    const char *owner = kp_arena_slice(&s->arena, member, (size_t)(dot - member));
    kea_pack_kind kind;
    return strchr(dot + 1, '.') ||
           (kp_peek_kind(kp_member_path(&s->arena, s->path, owner), &kind) && !is_member(kind));
}

static bool note_member(void *context, const kp_tree_entry *entry)
{
    search *s = context;
    const char *own = kp_path_leaf(s->path), *extension = kp_path_extension(own);
    size_t stem = strlen(own) - strlen(extension), length = strlen(entry->leaf);
    if (entry->kind != KP_FILE || length < strlen(own) + 2 || strncmp(entry->leaf, own, stem) != 0)
        return false;
    const char *member =
        kp_arena_slice(&s->arena, entry->leaf + stem + 1, length - strlen(own) - 1);
    const char *path = kp_member_path(&s->arena, s->path, member);
    kea_pack_kind kind;
    if (kp_equal(kp_path_leaf(path), entry->leaf) && kp_peek_kind(path, &kind) && is_member(kind) &&
        !has_other_owner(s, member))
        KP_PUSH(&s->found, path);
    return false;
}

/* It asks the folder and not the old pack, so it also finds what a killed run left. */
bool kp_remove_old_members(const kp_pack_files *files, kp_diag *diag)
{
    search s = {files->items->path};
    kp_diag ignored = {0};
    kp_walk_tree(kp_path_folder(&s.arena, s.path), note_member, &s, &ignored);
    bool ok = true;
    KP_EACH (path, &s.found) {
        kp_stamp stamp = {0};
        bool is_old = kp_look(*path, &stamp) == KP_FILE;
        KP_EACH (file, files) /* by inode too, for a disk that ignores letter case */
            is_old &= !kp_equal(file->path, *path) && file->stamp.inode != stamp.inode;
        ok &= !is_old || kp_remove_file(*path, diag);
    }
    kp_diag_free(&ignored);
    free(s.found.items);
    kp_arena_free(&s.arena);
    return ok;
}
