/* What the runtime's files share. keapack's own checker looks in here too; games do not. */
#ifndef KEA_PRIVATE_H
#define KEA_PRIVATE_H

/* For files over 2 GB in a 32-bit game. It must come before the C library's first header. */
#ifndef _FILE_OFFSET_BITS
#define _FILE_OFFSET_BITS 64 /* NOLINT: the C library's own switch */
#endif

#include "kea.h"
#include "kea_format.h"

#include <string.h>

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

/* An entry's `record` for a hole. KEA_ABSENT stands for a GUID that is neither asset nor hole. */
#define KEA_HOLE (KEA_ABSENT - 1)

/* Updates are numbered apart from mounted files, so that a mount renumbers none. */
#define KEA_FIRST_UPDATE UINT32_C(0x80000000)

/* How an update's entry bears on the order of the assets. */
typedef struct kea_shift {
    uint32_t lower, index; /* how many assets come before it, without the updates and with them */
    unsigned char hides, shows; /* an asset of the first file; an asset of its own */
} kea_shift;

/* What the updates add up to, in one allocation. Each refresh makes a new one. */
typedef struct kea_overlay {
    kea_entry *entries; /* by GUID */
    kea_shift *shifts;  /* for each entry */
    kea_pack **files;
    size_t count, file_count, asset_count;
    size_t first_owned;   /* the files before it belong to the overlay that this one extends */
    uint64_t series, end; /* which file of updates was read, and how far */
} kea_overlay;

/* What one refresh leaves for the next. */
typedef struct kea_watch {
    uint64_t *changes;
    size_t change_count;
    uint64_t log_stamp; /* of the file of updates; 0 if there is none */
    unsigned calls;
    int is_current; /* the stamps are those of files that have been dealt with */
    int is_rebuilt; /* a file on the disk is no longer the one that is open */
} kea_watch;

/* What a file keeps from one read to the next. */
typedef struct kea_decoders {
    void *zstd, *libdeflate;
} kea_decoders;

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
    /* The fields above describe the file's bytes, and those below its place in a pack. */
    kea_stack *stack;               /* of the first file, once there are others */
    kea_pack *next;                 /* in the order of mounting */
    const kea_pack *owner;          /* the file that lists this volume or part */
    const kea_pack *head;           /* the whole pack, add-on or patch that it belongs to, or is */
    uint32_t number;                /* of files before it */
    size_t first_record;            /* and of their records */
    void *sorted_names;             /* set once, by the first reader that lists a folder */
    kea_decoders decoders, *spares; /* the latter points at the former, which readers may change */
    char *path;                     /* NULL if it has none; that of its updates follows it */
    uint64_t stamp;                 /* of the file at `path`, at the last refresh */
    int is_borrowed;                /* its bytes are another kea_pack's to release */
    /* Of the first file, from kea_refresh. */
    kea_overlay *overlay;
    kea_pack *absent_parts; /* only their paths */
    kea_watch watch;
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

KEA_INLINE int kea_has_file(const kea_pack *pack, uint32_t number)
{
    return number < kea_file_count(pack) ||
           (pack->overlay && number - KEA_FIRST_UPDATE < pack->overlay->file_count);
}

/* `number` must be that of a mounted file or an update. */
KEA_INLINE const kea_pack *kea_file(const kea_pack *pack, uint32_t number)
{
    if (number >= KEA_FIRST_UPDATE)
        return pack->overlay->files[number - KEA_FIRST_UPDATE];
    return pack->stack ? pack->stack->files[number] : pack;
}

/* Goes from `pack` through the mounted files and then the updates. NULL after the last. */
KEA_INLINE const kea_pack *kea_file_after(const kea_pack *pack, const kea_pack *file)
{
    uint32_t update = file->number < KEA_FIRST_UPDATE ? KEA_FIRST_UPDATE : file->number + 1;
    if (file->next)
        return file->next;
    return kea_has_file(pack, update) ? kea_file(pack, update) : NULL;
}

KEA_INLINE int kea_is_one_file(const kea_pack *pack)
{
    return !pack->stack && !pack->overlay;
}

KEA_INLINE const char *kea_log_path(const kea_pack *pack)
{
    return pack->path + strlen(pack->path) + 1;
}

/* "Lower" is the pack as it would be without its updates. */
KEA_INLINE uint32_t kea_lower_index_of(const kea_pack *pack, const kea_pack *file, uint32_t record)
{
    return pack->stack ? pack->stack->indices[file->first_record + record] : record;
}

uint32_t kea_overlaid_index(const kea_pack *pack, const kea_pack *file, uint32_t record);

/* The index in `pack` of one of a file's records, or KEA_ABSENT if another file hides it. */
KEA_INLINE uint32_t kea_index_of(const kea_pack *pack, const kea_pack *file, uint32_t record)
{
    return pack->overlay ? kea_overlaid_index(pack, file, record)
                         : kea_lower_index_of(pack, file, record);
}

KEA_INLINE void *kea_allocate(const kea_pack *pack, size_t size)
{
    return pack->options.allocate(pack->options.context, size);
}

KEA_INLINE void *kea_allocate_large(const kea_pack *pack, uint64_t size)
{
    return size == (size_t)size ? kea_allocate(pack, (size_t)size) : NULL;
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

/* The steps of those. A file that is started must be emptied, or closed if it is from
 * kea_new_pack. Emptying releases all that it holds and all that is mounted on it. */
kea_status kea_new_pack(const kea_options *given, kea_pack **out);
void kea_start_file(kea_pack *file, const kea_options *options);
kea_status kea_keep_path(kea_pack *file, const char *path);
kea_status kea_load_path_into(kea_pack *file, const char *path);
void kea_empty(kea_pack *pack);

kea_status kea_check_index(const kea_pack *file);

/* The rest of opening and of mounting. `path` is NULL for a file that did not come from one. The
 * latter closes a file that it does not take. */
kea_status kea_complete_open(kea_pack *pack, const char *path);
kea_status kea_finish_mount(kea_pack *pack, kea_pack *file, const char *path);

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

/* The same among a section's items, which start with GUIDs. Returns whether `guid` is there. */
int kea_seek_item(const kea_pack *file, kea_section_id section, uint64_t guid, size_t *at);

/* Appends the GUIDs that start the items of a section. */
void kea_gather(const kea_pack *file, kea_section_id section, kea_entry *entries, size_t *count);

/* Equal GUIDs keep their order. `spare` has room for `count`. */
void kea_sort(kea_entry *entries, size_t count, kea_entry *spare);

/* Where ".2" or ".de" goes in a path: before the file name's extension, or at the end. */
size_t kea_stem_length(const char *path);

/* kea_find_guid, without the callback. */
kea_status kea_search(const kea_pack *pack, uint64_t guid, kea_asset *out);

kea_status kea_search_lower(const kea_pack *pack, uint64_t guid, kea_asset *out);
kea_status kea_describe_lower(const kea_pack *pack, size_t lower, uint32_t index, kea_asset *out);

/* For a pack that has an overlay. `index` is below the count of assets. */
kea_status kea_search_overlaid(const kea_pack *pack, uint64_t guid, kea_asset *out);
kea_status kea_overlaid_at(const kea_pack *pack, size_t index, kea_asset *out);

/* An entry is placed against the mounted files, and then all are numbered. A mount does both. */
kea_shift kea_place_entry(const kea_pack *pack, kea_entry entry);
void kea_number_overlay(const kea_pack *pack, kea_overlay *overlay);
void kea_place_overlay(kea_pack *pack);
void kea_free_overlay(const kea_pack *pack, kea_overlay *overlay);

typedef struct kea_hole_cursor {
    size_t lower, entry;
} kea_hole_cursor;

/* Goes through the holes in order, from a zeroed cursor. Returns 0 after the last. */
int kea_next_hole(const kea_pack *pack, kea_hole_cursor *cursor, uint64_t *guid);
int kea_is_hole(const kea_pack *pack, uint64_t guid);

/* Makes the overlay that the attached file `log` gives the pack, or NULL if that gives none. */
kea_status kea_read_updates(kea_pack *pack, const kea_pack *log, kea_overlay **out);

/* Moves the pack to `old`, and opens its files again. Whatever the result, call one of the two
 * functions that follow. */
kea_status kea_reopen(kea_pack *pack, kea_pack *old);
void kea_keep_old_files(kea_pack *pack, kea_pack *old);
void kea_keep_new_files(kea_pack *pack, kea_pack *old);

/* Each counts the GUIDs that differ, and lists them in `out` unless that is NULL. Unless
 * `is_rebuilt`, the two packs have the same mounted files. */
size_t kea_compare_assets(const kea_pack *before, const kea_pack *after, int is_rebuilt,
                          uint64_t *out);
size_t kea_compare_holes(const kea_pack *before, const kea_pack *after, uint64_t *out);

/* Sets the range of the file that a record's blocks and their table take. Returns 0 if that does
 * not lie within the data. */
int kea_find_payload(const kea_pack *file, const unsigned char *record, uint64_t *start,
                     uint64_t *end);

/* Is given each record of a walk. Any status but KEA_OK ends the walk. */
typedef kea_status kea_record_visitor(void *context, const kea_pack *file, uint32_t record);

/* Visits the assets and all that they need, each once and after what it needs. */
kea_status kea_walk_needs(const kea_pack *pack, const kea_asset *assets, size_t count,
                          kea_record_visitor *visitor, void *context);

/* One of a file's tag values. */
kea_status kea_tag_at(const kea_pack *pack, uint32_t index, kea_tag *out);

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

/* Hints that a range of the file will soon be read. It does nothing unless the file is attached. */
void kea_read_ahead(const kea_pack *file, uint64_t offset, uint64_t length);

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

/* A number that changes when the file does, or 0 if there is no such file. */
uint64_t kea_stamp_file(const kea_pack *pack, const char *path);

uint32_t kea_crc32(const unsigned char *bytes, size_t size);

/* KEA_OK if this build can read a pack with these features. */
kea_status kea_supports(uint32_t features);
void kea_release_decoders(kea_pack *file);

/* Decompresses one block to exactly `size` bytes. */
kea_status kea_decode(const kea_pack *pack, unsigned codec, const unsigned char *stored,
                      size_t stored_size, unsigned char *out, size_t size);

#endif
