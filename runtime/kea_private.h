/* What the runtime's files share. keapack's own checker looks in here too; games do not. */
#ifndef KEA_PRIVATE_H
#define KEA_PRIVATE_H

/* For files over 2 GB in a 32-bit game. It must come before the C library's first header. */
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64 /* NOLINT: the C library's own switch */
#endif

#include "kea.h"
#include "kea_format.h"

/* Known to lie inside the index. What its items say is not to be trusted. */
typedef struct kea_section {
    const unsigned char *items;
    size_t count;
} kea_section;

typedef struct kea_entry {
    uint64_t guid;
    uint32_t file, record;
} kea_entry;

/* What several files add up to, in one allocation. Each mount makes a new one. */
typedef struct kea_stack {
    kea_entry *assets, *holes; /* by GUID */
    size_t asset_count, hole_count, file_count;
    const kea_pack **files;
    uint32_t *indices; /* into `assets`, for each record of each file; KEA_ABSENT if it is hidden */
    uint32_t *buckets;
    uint32_t bucket_bits;
} kea_stack;

/* One file. The one that was opened also stands for all that is mounted on it. */
struct kea_pack {
    kea_options options;
    /* Without `io.read`, `bytes` is the whole file. With it, an allocated copy of the index. */
    const unsigned char *bytes;
    kea_io io;
    void *owned;        /* `bytes`, where it is ours to unmap or release */
    size_t mapped_size; /* of `owned`, which may hold more than the pack */
    uint64_t size, data_offset;
    uint32_t block_size, bucket_bits;
    kea_section sections[KEA_KNOWN_SECTIONS];
    kea_stack *stack;               /* of the first file, once there are others */
    kea_pack *next;                 /* in the order of mounting */
    const kea_pack *owner;          /* the file that lists this volume or part */
    const kea_pack *head;           /* the whole pack, add-on or patch that it belongs to, or is */
    uint32_t number;                /* of files before it */
    size_t first_record;            /* and of their records */
    void *sorted_names;             /* set once, by the first reader that lists a folder */
    void *decoder, **spare_decoder; /* the latter points at the former, which readers may change */
};

KEA_INLINE uint32_t kea_kind(const kea_pack *file)
{
    return kea_load32(file->bytes + KEA_HEADER_KIND);
}

KEA_INLINE int kea_takes_any_base(const kea_pack *file)
{
    return kea_kind(file) == KEA_PACK_ADDON &&
           (kea_load32(file->bytes + KEA_HEADER_FEATURES) & KEA_FEATURE_ANY_BASE);
}

KEA_INLINE const unsigned char *kea_fingerprint(const kea_pack *file)
{
    return file->bytes + KEA_HEADER_FINGERPRINT;
}

KEA_INLINE size_t kea_file_count(const kea_pack *pack)
{
    return pack->stack ? pack->stack->file_count : 1;
}

/* `number` must be that of a mounted file. */
KEA_INLINE const kea_pack *kea_file(const kea_pack *pack, uint32_t number)
{
    return pack->stack ? pack->stack->files[number] : pack;
}

/* The index in `pack` of one of a file's records, or KEA_ABSENT if another file hides it. */
KEA_INLINE uint32_t kea_index_of(const kea_pack *pack, const kea_pack *file, uint32_t record)
{
    return pack->stack ? pack->stack->indices[file->first_record + record] : record;
}

KEA_INLINE void *kea_allocate(const kea_pack *pack, size_t size)
{
    return pack->options.allocate(pack->options.context, size);
}

KEA_INLINE void kea_release(const kea_pack *pack, void *memory)
{
    if (memory)
        pack->options.release(pack->options.context, memory);
}

/* Whether `count` items from `first` lie within `total`. */
KEA_INLINE int kea_within(uint64_t first, uint64_t count, uint64_t total)
{
    return first <= total && count <= total - first;
}

/* `index` must be below the section's count. */
KEA_INLINE const unsigned char *kea_item(const kea_pack *pack, kea_section_id section, size_t index)
{
    return pack->sections[section].items + index * kea_item_size(section);
}

/* NULL unless a string that ends inside the section starts at `offset`. */
KEA_INLINE const char *kea_string(const kea_pack *pack, kea_section_id section, uint32_t offset)
{
    const kea_section *text = &pack->sections[section];
    if (offset >= text->count || text->items[text->count - 1] != 0)
        return NULL;
    return (const char *)text->items + offset;
}

/* The record behind a caller's asset, with its check word tested. `*pack` becomes its file. */
kea_status kea_record_of(const kea_pack **pack, const kea_asset *asset,
                         const unsigned char **record);

/* Whether the asset is an image whose pixels are on a page. */
int kea_is_in_atlas(const kea_pack *pack, const kea_asset *asset);

/* `number` must be that of one of the file's records. On failure `*out` is zeroed. */
kea_status kea_describe(const kea_pack *file, uint32_t number, uint32_t index, kea_asset *out);

/* Each opens one file of any kind, and no volumes. On failure `*out` is NULL. */
kea_status kea_load_path(const char *path, const kea_options *options, kea_pack **out);
kea_status kea_load_memory(const void *bytes, size_t size, const kea_options *options,
                           kea_pack **out);
kea_status kea_load_io(const kea_io *io, const kea_options *options, kea_pack **out);

/* The pack at `*offset` in a file, or with NULL, the one that the file ends with. */
kea_status kea_load_inside(const char *path, const uint64_t *offset, const kea_options *options,
                           kea_pack **out);

/* Makes a file that was just attached stand for only that pack. */
kea_status kea_narrow(kea_pack *file, const uint64_t *offset);

/* Whether `section` of `file`, which holds fingerprints, has that of `listed`. */
int kea_lists(const kea_pack *file, kea_section_id section, const kea_pack *listed);

/* Makes `file` the last of the pack's files, if it fits. KEA_NOT_FOUND if it is there already.
 * Call kea_restack before the pack is used again. */
kea_status kea_link(kea_pack *pack, kea_pack *file);

/* Opens the volume at `path`, checks its index, and refuses it unless it has the `fingerprint` that
 * `owner` lists. `path` is valid during the call. A failure leaves nothing open. */
typedef kea_status kea_volume_loader(void *context, const char *path, const kea_pack *owner,
                                     const unsigned char *fingerprint, kea_pack **out);

/* Finds the volumes of `owner`, which lies at `path`, and makes them the last of the pack's files.
 * After a failure, some may be linked. Call kea_restack before the pack is used again. */
kea_status kea_link_volumes(kea_pack *pack, const kea_pack *owner, const char *path,
                            kea_volume_loader *load, void *context);

/* Makes `pack->stack` anew. With `checks_needs`, it must pass kea_check_needs. A failure leaves
 * the old one. */
kea_status kea_restack(kea_pack *pack, int checks_needs);

/* KEA_WRONG_BASE if a strong reference is neither an asset nor a hole. `unmet` then gets its GUID
 * and the file that has it. `stack` may be NULL. */
kea_status kea_check_needs(const kea_stack *stack, kea_entry *unmet);

/* Whether one of the pack's files is a patch that stands on `file`. */
int kea_is_patched(const kea_pack *pack, const kea_pack *file);

/* The first of `count` entries from `first` whose GUID is not below `guid`, or their end. */
size_t kea_seek(const kea_entry *entries, size_t first, size_t count, uint64_t guid);

/* Where ".2" or ".de" goes in a path: before the file name's extension, or at the end. */
size_t kea_stem_length(const char *path);

/* kea_find_guid, without the callback. */
kea_status kea_search(const kea_pack *pack, uint64_t guid, kea_asset *out);

/* Tells the caller's on_lookup, if there is one. Returns `status`. */
kea_status kea_tell(const kea_pack *pack, kea_lookup_kind kind, uint64_t guid, const char *name,
                    kea_status status);

/* kea_asset_tags, which leaves out the tags that stand for sets unless `with_sets`. */
kea_status kea_list_tags(const kea_pack *pack, const kea_asset *asset, int with_sets, kea_tag *out,
                         size_t capacity, size_t *count);

/* Word 1 of an ID's record: a GUID, or a type's number. */
uint64_t kea_id_guid(const void *id);

/* kea_pair_guid, from the key's GUID. */
uint64_t kea_value_guid(uint64_t key, const char *value);

/* Sets `size` and either `bytes` and `owned`, or `io`. kea_unmap_file undoes the former. */
kea_status kea_attach_file(kea_pack *pack, const char *path);
void kea_unmap_file(kea_pack *pack);

/* Whether `io` came from kea_attach_file, and not from the caller. */
int kea_owns_io(const kea_pack *pack);

/* Moves the start of an attached file forward. The caller sets `size`. */
void kea_skip_bytes(kea_pack *pack, uint64_t count);

KEA_INLINE int kea_is_slash(char c)
{
    return c == '/' || c == '\\';
}

/* The order of names: case is ignored, and a slash comes before all but the end. */
KEA_INLINE int kea_rank(char c)
{
    if (c == '\0' || kea_is_slash(c))
        return c != '\0';
    return (c >= 'A' && c <= 'Z' ? c + ('a' - 'A') : (unsigned char)c) + 1;
}

typedef struct kea_name {
    const char *whole;
    const char *folders; /* a copy of `whole` up to its last slash, with a NUL for each slash */
} kea_name;

/* A name for each of the file's records, in order. Only the first call allocates or can fail. */
kea_status kea_sorted_names(const kea_pack *file, const kea_name **out);

/* Atomically stores `desired` if the slot holds `expected`. Returns what it held before. */
void *kea_exchange_if(void **slot, void *expected, void *desired);

uint32_t kea_crc32(const unsigned char *bytes, size_t size);

/* KEA_OK if this build can read a pack with these features. */
kea_status kea_supports(uint32_t features);

/* Decompresses one block to exactly `size` bytes. */
kea_status kea_decode(const kea_pack *pack, unsigned codec, const unsigned char *stored,
                      size_t stored_size, unsigned char *out, size_t size);

#endif
