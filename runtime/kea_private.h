/* What the runtime's files share. keapack's own checker looks in here too; games do not. */
#ifndef KEA_PRIVATE_H
#define KEA_PRIVATE_H

#include "kea.h"
#include "kea_format.h"

/* Known to lie inside the index. What its items say is not to be trusted. */
typedef struct kea_section {
    const unsigned char *items;
    size_t count;
} kea_section;

struct kea_pack {
    kea_options options;
    /* Without `io.read`, `bytes` is the whole file. With it, an allocated copy of the index. */
    const unsigned char *bytes;
    kea_io io;
    void *owned; /* `bytes`, where it is ours to unmap or release */
    uint64_t size, data_offset;
    uint32_t block_size, bucket_bits;
    kea_section sections[KEA_KNOWN_SECTIONS];
};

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

/* The record behind a caller's asset, with its check word tested. */
kea_status kea_record_of(const kea_pack *pack, const kea_asset *asset,
                         const unsigned char **record);

/* kea_find_guid, without the callback. */
kea_status kea_search(const kea_pack *pack, uint64_t guid, kea_asset *out);

/* Tells the caller's on_lookup, if there is one. Returns `status`. */
kea_status kea_tell(const kea_pack *pack, kea_lookup_kind kind, uint64_t guid, const char *name,
                    kea_status status);

/* Word 1 of an ID's record: a GUID, or a type's number. */
uint64_t kea_id_guid(const void *id);

/* kea_pair_guid, from the key's GUID. */
uint64_t kea_value_guid(uint64_t key, const char *value);

/* Sets `size` and either `bytes` and `owned`, or `io`. kea_unmap_file undoes the former. */
kea_status kea_attach_file(kea_pack *pack, const char *path);
void kea_unmap_file(kea_pack *pack);

uint32_t kea_crc32(const unsigned char *bytes, size_t size);

/* KEA_OK if this build can read a pack with these features. */
kea_status kea_supports(uint32_t features);

/* Decompresses one block to exactly `size` bytes. */
kea_status kea_decode(const kea_pack *pack, unsigned codec, const unsigned char *stored,
                      size_t stored_size, unsigned char *out, size_t size);

#endif
