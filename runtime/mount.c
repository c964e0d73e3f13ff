/* Which files may be opened or mounted on which, and finding their volumes. */
#include "kea_private.h"

#include <string.h>

static int kea_is_file(const kea_pack *file, const unsigned char *fingerprint)
{
    return memcmp(kea_fingerprint(file), fingerprint, KEA_DIGEST_SIZE) == 0;
}

/* In a stack, damage that hides an asset would bare an older one, so each index is checked whole.
 */
kea_status kea_check_index(const kea_pack *file)
{
    size_t size = (size_t)file->data_offset - KEA_HEADER_SIZE;
    uint32_t check = kea_crc32(file->bytes + KEA_HEADER_SIZE, size);
    return check == kea_load32(file->bytes + KEA_HEADER_INDEX_CHECK) ? KEA_OK : KEA_DAMAGED;
}

int kea_lists(const kea_pack *file, kea_section_id section, const kea_pack *listed)
{
    size_t i;
    for (i = 0; i < file->sections[section].count; i++)
        if (kea_is_file(listed, kea_item(file, section, i)))
            return 1;
    return 0;
}

/* Under `owner`, unless that is NULL. */
static int kea_is_mounted(const kea_pack *pack, const unsigned char *fingerprint,
                          const kea_pack *owner)
{
    for (; pack; pack = pack->next)
        if (kea_is_file(pack, fingerprint) && (!owner || pack->owner == owner))
            return 1;
    return 0;
}

/* The last file that lists this volume or part and still lacks it. Two may list the same one. */
static const kea_pack *kea_find_owner(const kea_pack *pack, const kea_pack *member)
{
    kea_section_id list = kea_kind(member) == KEA_PACK_PART ? KEA_PARTS : KEA_VOLUMES;
    const kea_pack *file, *owner = NULL;
    for (file = pack; file; file = file->next)
        if (kea_lists(file, list, member) && !kea_is_mounted(pack, kea_fingerprint(member), file))
            owner = file;
    return owner;
}

static int kea_fits(const kea_pack *pack, const kea_pack *file)
{
    const kea_pack *below;
    size_t i;
    if (kea_kind(file) != KEA_PACK_ADDON && kea_kind(file) != KEA_PACK_PATCH)
        return 0;
    if (kea_takes_any_base(file))
        return 1;
    for (i = 0; i < file->sections[KEA_BASES].count; i++)
        if (!kea_is_mounted(pack, kea_item(file, KEA_BASES, i), NULL))
            return 0;
    /* What an unknown patch changed, this one would not change back. */
    for (below = pack; below && kea_kind(file) == KEA_PACK_PATCH; below = below->next)
        if (kea_kind(below) == KEA_PACK_PATCH && !kea_lists(file, KEA_BASES, below))
            return 0;
    return 1;
}

static kea_pack *kea_last_file(kea_pack *pack)
{
    while (pack->next)
        pack = pack->next;
    return pack;
}

static void kea_append_file(kea_pack *pack, kea_pack *file, const kea_pack *owner)
{
    kea_pack *last = kea_last_file(pack);
    last->next = file;
    file->owner = owner;
    file->head = owner ? owner->head : file;
    file->number = last->number + 1;
    file->first_record = last->first_record + last->sections[KEA_ASSETS].count;
}

kea_status kea_link(kea_pack *pack, kea_pack *file)
{
    const kea_pack *owner = kea_kind(file) >= KEA_PACK_PART ? kea_find_owner(pack, file) : NULL;
    if (!owner && kea_is_mounted(pack, kea_fingerprint(file), NULL))
        return KEA_NOT_FOUND;
    if (!owner && !kea_fits(pack, file))
        return KEA_WRONG_BASE;
    kea_append_file(pack, file, owner);
    return KEA_OK;
}

size_t kea_stem_length(const char *path)
{
    size_t length = strlen(path), at = length;
    while (at > 0 && path[at - 1] != '.' && path[at - 1] != '/' && path[at - 1] != '\\')
        at--;
    return at > 0 && path[at - 1] == '.' ? at - 1 : length;
}

/* What a game uses as its kea_volume_loader. `pack` is the context. */
static kea_status kea_load_volume(void *pack, const char *path, const kea_pack *owner,
                                  const unsigned char *fingerprint, kea_pack **out)
{
    kea_status status = kea_load_path(path, &((kea_pack *)pack)->options, out);
    (void)owner;
    if (status != KEA_OK)
        return status == KEA_IO_ERROR || status == KEA_NOT_A_PACK ? KEA_MISSING_VOLUME : status;
    status = kea_is_file(*out, fingerprint) ? kea_check_index(*out) : KEA_MISSING_VOLUME;
    if (status != KEA_OK)
        kea_close(*out);
    return status;
}

/* A dot, the number, then `rest`. By hand, so that a small target need not link printf. */
static void kea_write_numbered(char *out, uint64_t number, const char *rest)
{
    uint64_t unit = 1;
    while (number / unit >= 10)
        unit *= 10;
    for (*out++ = '.'; unit > 0; unit /= 10)
        *out++ = (char)('0' + number / unit % 10);
    memcpy(out, rest, strlen(rest) + 1);
}

kea_status kea_link_volumes(kea_pack *pack, const kea_pack *owner, const char *path,
                            kea_volume_loader *load, void *context)
{
    size_t count = owner->sections[KEA_VOLUMES].count, stem = kea_stem_length(path), i;
    size_t room = strlen(path) + sizeof ".4294967296";
    kea_status status = KEA_OK;
    char *name;
    if (count == 0)
        return KEA_OK;
    name = (char *)kea_allocate(pack, room);
    if (!name)
        return KEA_OUT_OF_MEMORY;
    memcpy(name, path, stem);
    for (i = 0; status == KEA_OK && i < count; i++) {
        kea_pack *volume;
        kea_write_numbered(name + stem, (uint64_t)i + 2, path + stem);
        status = load(context, name, owner, kea_item(owner, KEA_VOLUMES, i), &volume);
        if (status == KEA_OK)
            kea_append_file(pack, volume, owner);
    }
    kea_release(pack, name);
    return status;
}

/* Closes a file that was not taken, and those after it. A caller's stream is still the caller's. */
static void kea_discard(kea_pack *file)
{
    if (!kea_owns_io(file))
        file->io.close = NULL;
    kea_close(file);
}

kea_status kea_complete_open(kea_pack *pack, const char *path)
{
    kea_status status = kea_kind(pack) == KEA_PACK_WHOLE ? KEA_OK : KEA_NEEDS_BASE;
    /* Only a lone file that is read in place opens in constant time. */
    if (status == KEA_OK && (pack->io.read || pack->sections[KEA_VOLUMES].count))
        status = kea_check_index(pack);
    if (status == KEA_OK && path)
        status = kea_link_volumes(pack, pack, path, kea_load_volume, pack);
    return status == KEA_OK ? kea_restack(pack, 1) : status;
}

static kea_status kea_finish_open(kea_pack **pack, const char *path)
{
    kea_status status = kea_complete_open(*pack, path);
    if (status != KEA_OK) {
        kea_discard(*pack);
        *pack = NULL;
    }
    return status;
}

kea_status kea_finish_mount(kea_pack *pack, kea_pack *file, const char *path)
{
    kea_pack *last = kea_last_file(pack);
    kea_status status = kea_check_index(file);
    if (status == KEA_OK && !pack->stack)
        status = kea_check_index(pack);
    if (status == KEA_OK)
        status = kea_link(pack, file);
    if (status == KEA_NOT_FOUND) {
        kea_close(file);
        return KEA_OK;
    }
    if (status == KEA_OK && path)
        status = kea_link_volumes(pack, file, path, kea_load_volume, pack);
    if (status == KEA_OK)
        status = kea_restack(pack, 1);
    if (status != KEA_OK) {
        last->next = NULL;
        kea_discard(file);
    }
    return status;
}

kea_status kea_open(const char *path, const kea_options *options, kea_pack **out)
{
    kea_status status = kea_load_path(path, options, out);
    return status == KEA_OK ? kea_finish_open(out, path) : status;
}

kea_status kea_open_memory(const void *bytes, size_t size, const kea_options *options,
                           kea_pack **out)
{
    kea_status status = kea_load_memory(bytes, size, options, out);
    return status == KEA_OK ? kea_finish_open(out, NULL) : status;
}

kea_status kea_open_io(const kea_io *io, const kea_options *options, kea_pack **out)
{
    kea_status status = kea_load_io(io, options, out);
    return status == KEA_OK ? kea_finish_open(out, NULL) : status;
}

kea_status kea_open_at(const char *path, uint64_t offset, const kea_options *options,
                       kea_pack **out)
{
    kea_status status = kea_load_inside(path, &offset, options, out);
    return status == KEA_OK ? kea_finish_open(out, NULL) : status;
}

kea_status kea_open_appended(const char *path, const kea_options *options, kea_pack **out)
{
    kea_status status = kea_load_inside(path, NULL, options, out);
    return status == KEA_OK ? kea_finish_open(out, NULL) : status;
}

kea_status kea_mount_at(kea_pack *pack, const char *path, uint64_t offset)
{
    kea_pack *file;
    kea_status status = kea_load_inside(path, &offset, &pack->options, &file);
    return status == KEA_OK ? kea_finish_mount(pack, file, NULL) : status;
}

kea_status kea_mount(kea_pack *pack, const char *path)
{
    kea_pack *file;
    kea_status status = kea_load_path(path, &pack->options, &file);
    return status == KEA_OK ? kea_finish_mount(pack, file, path) : status;
}

kea_status kea_mount_memory(kea_pack *pack, const void *bytes, size_t size)
{
    kea_pack *file;
    kea_status status = kea_load_memory(bytes, size, &pack->options, &file);
    return status == KEA_OK ? kea_finish_mount(pack, file, NULL) : status;
}

kea_status kea_mount_io(kea_pack *pack, const kea_io *io)
{
    kea_pack *file;
    kea_status status = kea_load_io(io, &pack->options, &file);
    return status == KEA_OK ? kea_finish_mount(pack, file, NULL) : status;
}
