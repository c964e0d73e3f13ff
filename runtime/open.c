/* Opening one file. Only the header is checked here; all else is checked where it is used. */
#include "kea_inflate.h"

#include <stdlib.h>
#include <string.h>

static void *kea_default_allocate(void *context, size_t size)
{
    (void)context;
    return malloc(size);
}

static void kea_default_release(void *context, void *memory)
{
    (void)context;
    free(memory);
}

int kea_uses_malloc(const kea_pack *pack)
{
    return pack->options.allocate == kea_default_allocate;
}

void kea_start_file(kea_pack *file, const kea_options *options)
{
    memset(file, 0, sizeof *file);
    file->options = *options;
    file->spares = &file->decoders;
    file->head = file;
}

kea_status kea_new_pack(const kea_options *given, kea_pack **out)
{
    kea_options options;
    *out = NULL;
    memset(&options, 0, sizeof options);
    if (given && given->size < offsetof(kea_options, on_lookup) + sizeof given->on_lookup)
        return KEA_BAD_ARGUMENT;
    if (given)
        memcpy(&options, given, given->size < sizeof options ? given->size : sizeof options);
    options.size = sizeof options; /* they are passed on to each file that is mounted */
    if (!options.allocate != !options.release)
        return KEA_BAD_ARGUMENT;
    if (!options.allocate) {
        options.allocate = kea_default_allocate;
        options.release = kea_default_release;
    }
    *out = (kea_pack *)options.allocate(options.context, sizeof **out);
    if (!*out)
        return KEA_OUT_OF_MEMORY;
    kea_start_file(*out, &options);
    return KEA_OK;
}

/* `header` holds as much of the header as the file does. */
static kea_status kea_take_header(kea_pack *pack, const unsigned char *header)
{
    kea_status status;
    if (pack->size < KEA_MAGIC_SIZE || memcmp(header, KEA_MAGIC, KEA_MAGIC_SIZE) != 0)
        return KEA_NOT_A_PACK;
    if (pack->size < KEA_HEADER_SIZE ||
        kea_load32(header + KEA_HEADER_CHECK) !=
            kea_crc32(header + KEA_HEADER_VERSION, KEA_HEADER_SIZE - KEA_HEADER_VERSION))
        return KEA_DAMAGED;
    if (kea_load32(header + KEA_HEADER_VERSION) != KEA_FORMAT_VERSION ||
        kea_load32(header + KEA_HEADER_KIND) > KEA_PACK_VOLUME)
        return KEA_TOO_NEW;
    status = kea_supports(kea_load32(header + KEA_HEADER_FEATURES));
    if (status != KEA_OK)
        return status;
    pack->data_offset = kea_load64(header + KEA_HEADER_DATA);
    pack->block_size = kea_load32(header + KEA_HEADER_BLOCK_SIZE);
    pack->bucket_bits = kea_load32(header + KEA_HEADER_BUCKET_BITS);
    if (kea_load64(header + KEA_HEADER_FILE_SIZE) != pack->size ||
        pack->data_offset < KEA_HEADER_SIZE || pack->data_offset > pack->size ||
        pack->block_size < KEA_LEAST_BLOCK_SIZE || pack->block_size > KEA_MOST_BLOCK_SIZE ||
        pack->bucket_bits > KEA_MOST_BUCKET_BITS)
        return KEA_DAMAGED;
    return KEA_OK;
}

static kea_status kea_fetch_index(kea_pack *pack)
{
    unsigned char header[KEA_HEADER_SIZE], *index;
    size_t size = pack->size < sizeof header ? (size_t)pack->size : sizeof header;
    kea_status status = size ? pack->io.read(pack->io.context, 0, header, size) : KEA_NOT_A_PACK;
    if (status == KEA_OK)
        status = kea_take_header(pack, header);
    if (status != KEA_OK)
        return status;
    size = (size_t)pack->data_offset;
    index = size == pack->data_offset ? (unsigned char *)kea_allocate(pack, size) : NULL;
    if (!index)
        return KEA_OUT_OF_MEMORY;
    memcpy(index, header, sizeof header);
    pack->bytes = index;
    pack->owned = index;
    return pack->io.read(pack->io.context, sizeof header, index + sizeof header,
                         size - sizeof header);
}

static kea_status kea_take_sections(kea_pack *pack)
{
    size_t id;
    for (id = 0; id < KEA_KNOWN_SECTIONS; id++) {
        const unsigned char *slot = pack->bytes + KEA_HEADER_SECTIONS + id * KEA_SLOT_SIZE;
        uint64_t offset = kea_load64(slot + KEA_SLOT_OFFSET);
        uint64_t length = kea_load64(slot + KEA_SLOT_LENGTH);
        size_t item_size = kea_item_size((kea_section_id)id);
        if (!kea_within(offset, length, pack->data_offset) || length % item_size != 0 ||
            length / item_size > UINT32_MAX)
            return KEA_DAMAGED;
        pack->sections[id].items = pack->bytes + (size_t)offset;
        pack->sections[id].count = (size_t)(length / item_size);
    }
    if (pack->sections[KEA_BUCKETS].count != ((size_t)1 << pack->bucket_bits) + 1)
        return KEA_DAMAGED;
    return KEA_OK;
}

static kea_status kea_load_in_place(kea_pack *pack)
{
    kea_status status = kea_take_header(pack, pack->bytes);
    return status == KEA_OK ? kea_take_sections(pack) : status;
}

static kea_status kea_load_through_io(kea_pack *pack)
{
    kea_status status = kea_fetch_index(pack);
    return status == KEA_OK ? kea_take_sections(pack) : status;
}

static kea_status kea_close_on_failure(kea_status status, kea_pack **pack)
{
    if (status != KEA_OK) {
        kea_close(*pack);
        *pack = NULL;
    }
    return status;
}

kea_status kea_keep_path(kea_pack *file, const char *path)
{
    size_t length = strlen(path);
    file->path = (char *)kea_allocate(file, 2 * length + 1 + sizeof KEA_LOG_SUFFIX);
    if (!file->path)
        return KEA_OUT_OF_MEMORY;
    memcpy(file->path, path, length + 1);
    memcpy(file->path + length + 1, path, length + 1);
    memcpy(file->path + 2 * length + 1, KEA_LOG_SUFFIX, sizeof KEA_LOG_SUFFIX);
    return KEA_OK;
}

kea_status kea_load_path_into(kea_pack *file, const char *path)
{
    kea_status status = path ? kea_keep_path(file, path) : KEA_BAD_ARGUMENT;
    if (status == KEA_OK)
        status = kea_attach_file(file, path);
    if (status == KEA_OK)
        status = file->bytes ? kea_load_in_place(file) : kea_load_through_io(file);
    return status;
}

kea_status kea_load_path(const char *path, const kea_options *options, kea_pack **out)
{
    kea_status status = kea_new_pack(options, out);
    if (status == KEA_OK)
        status = kea_load_path_into(*out, path);
    return kea_close_on_failure(status, out);
}

kea_status kea_load_inside(const char *path, const uint64_t *offset, const kea_options *options,
                           kea_pack **out)
{
    kea_status status = kea_new_pack(options, out);
    if (status == KEA_OK)
        status = path ? kea_attach_file(*out, path) : KEA_BAD_ARGUMENT;
    if (status == KEA_OK)
        status = kea_narrow(*out, offset);
    if (status == KEA_OK)
        status = (*out)->bytes ? kea_load_in_place(*out) : kea_load_through_io(*out);
    return kea_close_on_failure(status, out);
}

kea_status kea_load_memory(const void *bytes, size_t size, const kea_options *options,
                           kea_pack **out)
{
    kea_status status = kea_new_pack(options, out);
    if (status != KEA_OK)
        return status;
    (*out)->bytes = (const unsigned char *)bytes;
    (*out)->size = size;
    return kea_close_on_failure(bytes ? kea_load_in_place(*out) : KEA_BAD_ARGUMENT, out);
}

kea_status kea_load_io(const kea_io *io, const kea_options *options, kea_pack **out)
{
    kea_status status = kea_new_pack(options, out);
    if (status != KEA_OK)
        return status;
    (*out)->io = *io;
    (*out)->size = io->size;
    status = io->read ? kea_load_through_io(*out) : KEA_BAD_ARGUMENT;
    if (status != KEA_OK)
        (*out)->io.close = NULL; /* the stream is still the caller's */
    return kea_close_on_failure(status, out);
}

static void kea_empty_file(kea_pack *file)
{
    kea_release(file, file->stack);
    kea_release_decoders(file);
    kea_release(file, file->sorted_names);
    kea_release(file, file->path);
    if (file->is_borrowed)
        return;
    if (file->io.read || file->number >= KEA_FIRST_UPDATE)
        kea_release(file, file->owned);
    else if (file->owned)
        kea_unmap_file(file);
    if (file->io.close)
        file->io.close(file->io.context);
}

static void kea_close_files(kea_pack *file)
{
    while (file) {
        kea_pack *next = file->next;
        kea_empty_file(file);
        kea_release(file, file);
        file = next;
    }
}

void kea_free_overlay(const kea_pack *pack, kea_overlay *overlay)
{
    size_t i;
    if (!overlay)
        return;
    for (i = overlay->first_owned; i < overlay->file_count; i++)
        kea_close_files(overlay->files[i]);
    kea_release(pack, overlay);
}

void kea_empty(kea_pack *pack)
{
    kea_free_overlay(pack, pack->overlay);
    kea_release(pack, pack->watch.changes);
    kea_close_files(pack->absent_parts);
    kea_empty_file(pack);
    kea_close_files(pack->next);
}

void kea_close(kea_pack *pack)
{
    if (!pack)
        return;
    kea_empty(pack);
    kea_release(pack, pack);
}

void kea_get_pack_info(const kea_pack *pack, kea_pack_info *out)
{
    const kea_pack *file = pack, *top = pack;
    memset(out, 0, sizeof *out);
    out->has_names = 1;
    do {
        if (!file->owner)
            top = file;
        if (file->block_size > out->block_size)
            out->block_size = file->block_size;
        if (!(kea_load32(file->bytes + KEA_HEADER_FLAGS) & KEA_FLAG_NAMES))
            out->has_names = 0;
        out->size += file->size;
        out->file_count++;
        out->missing_volumes += (uint32_t)file->sections[KEA_VOLUMES].count;
        if (file->owner && kea_kind(file) == KEA_PACK_VOLUME)
            out->missing_volumes--;
    } while ((file = file->next) != NULL);
    out->kesa_version = kea_load64(top->bytes + KEA_HEADER_KESA);
    out->ket_version = kea_load64(top->bytes + KEA_HEADER_KET);
    memcpy(out->fingerprint, kea_fingerprint(top), sizeof out->fingerprint);
    out->format_version = kea_load32(top->bytes + KEA_HEADER_VERSION);
    out->asset_count = (uint32_t)kea_asset_count(pack);
}
