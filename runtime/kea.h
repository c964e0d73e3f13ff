/* libkea: finds assets in a KEA pack. C11, callable from C++.
 *
 * There is no global state. Any number of threads may use one open pack at once; only kea_close,
 * kea_refresh and mounting must run alone. Strings belong to the pack, and live until kea_close or
 * a refresh that changes something. Pointer arguments must not be NULL unless their function says
 * so. Fields called `reserved` are zero and not yours to use. */
#ifndef KEA_H
#define KEA_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* IDs are the variables that the generated assets.h declares; code passes their addresses. The
 * types are incomplete on purpose: a copy of an ID would let the optimiser remove the variable
 * that tells keapack to ship the asset. */
#ifndef KEA_ID_TYPES
#define KEA_ID_TYPES
typedef struct AssetID AssetID;         /* FILE_...: ships the asset */
typedef struct WeakAssetID WeakAssetID; /* WEAK_FILE_...: ships nothing */
typedef struct TagID TagID;             /* TAG_...: ships every asset with that key and value */
typedef struct TagKeyID TagKeyID;       /* TAGKEY_...: ships every asset with that key */
typedef struct AssetTypeID AssetTypeID; /* ASSETTYPE_...: ships every asset of that type */
#endif
#ifndef KEA_SET_ID_TYPE
#define KEA_SET_ID_TYPE
typedef struct AssetSetID AssetSetID; /* ASSETSET_...: ships the members of that set */
#endif

enum {
    KEA_TYPE_NONE = 0,
    KEA_TYPE_BITMAP = 1,
    KEA_TYPE_SOUND = 2,
    KEA_TYPE_SPRITESHEET = 3,
    KEA_TYPE_SPRITE = 4,
    KEA_TYPE_TILESET = 5,
    KEA_TYPE_TILE = 6,
    KEA_TYPE_TEXT = 7,
    KEA_TYPE_BINARY = 8,
    KEA_TYPE_SSWM = 9
};

/* "bitmap" for KEA_TYPE_BITMAP. NULL for KEA_TYPE_NONE and past the last type. */
const char *kea_type_name(uint32_t type);

/* The GUID of an asset's name (UTF-8, NFC), of a tag key, and of a key with a value. ASCII case is
 * ignored, and in a name `\` counts as `/`. */
uint64_t kea_name_guid(const char *name);
uint64_t kea_key_guid(const char *key);
uint64_t kea_pair_guid(const char *key, const char *value);

/* The GUID that an ID stands for. */
uint64_t kea_guid(const AssetID *id);
uint64_t kea_weak_guid(const WeakAssetID *id);

typedef enum kea_status {
    KEA_OK = 0,
    KEA_NOT_FOUND = 1,     /* the pack has no such asset */
    KEA_BAD_ARGUMENT = 2,  /* a mistake of the caller's, such as a range past an asset's end */
    KEA_IO_ERROR = 3,      /* the file could not be opened or read */
    KEA_OUT_OF_MEMORY = 4, /* the allocator returned NULL, or the address space is too small */
    KEA_NOT_A_PACK = 5,
    KEA_DAMAGED = 6,         /* cut off, or a checksum or offset is wrong */
    KEA_TOO_NEW = 7,         /* the pack needs a later libkea */
    KEA_NEEDS_ZLIB = 8,      /* libkea was compiled with KEA_NO_ZLIB */
    KEA_NEEDS_ZSTD = 9,      /* libkea was compiled without KEA_WITH_ZSTD */
    KEA_WRONG_TYPE = 10,     /* the asset is not of a type that the function is for */
    KEA_NO_VIEW = 11,        /* the asset's bytes are not in memory as they are: use kea_read */
    KEA_TOO_MANY_TAGS = 12,  /* more than KEA_MOST_TAGS pairs were added */
    KEA_WRONG_BASE = 13,     /* it was not made for the packs that are mounted */
    KEA_NEEDS_BASE = 14,     /* it is not a whole pack: mount it on one */
    KEA_MISSING_VOLUME = 15, /* a volume is absent, unreadable or from another build */
    KEA_IN_ATLAS = 16,       /* the image's pixels are on a page: see kea_get_atlas_info */
    KEA_NO_NAMES = 17        /* it takes names, and a file was packed with `names = false` */
} kea_status;

/* A short English phrase for any value. Never NULL. */
const char *kea_status_text(kea_status status);

/* ---- Opening and closing ---- */

typedef struct kea_pack kea_pack;

typedef enum kea_pack_kind {
    KEA_PACK_WHOLE = 0,
    KEA_PACK_ADDON = 1, /* adds to its bases, and may replace their assets */
    KEA_PACK_PATCH = 2, /* may also remove them */
    KEA_PACK_PART = 3,  /* NAME.de.kea: optional, and the game's to mount */
    KEA_PACK_VOLUME = 4 /* NAME.2.kea: what did not fit in NAME.kea */
} kea_pack_kind;

typedef enum kea_lookup_kind {
    KEA_LOOKUP_GET = 1,
    KEA_LOOKUP_PROBE = 2,
    KEA_LOOKUP_NAME = 3,
    KEA_LOOKUP_GUID = 4,
    KEA_LOOKUP_TAGS = 5, /* or a set */
    KEA_LOOKUP_TYPE = 6
} kea_lookup_kind;

/* Valid during the callback. Later versions may add fields at the end. */
typedef struct kea_lookup {
    uint64_t guid;
    const char *name; /* the pack's on a hit, else the one asked for; NULL if there is neither */
    kea_lookup_kind kind;
    kea_status status;
} kea_lookup;

/* Zero it, set `size`, then set what you need. Every thread that uses the pack may call these. */
typedef struct kea_options {
    size_t size;   /* sizeof(kea_options) */
    void *context; /* passed to the functions below */
    /* Both or neither. Memory must be aligned as malloc's is. `release` is never given NULL. */
    void *(*allocate)(void *context, size_t size);
    void (*release)(void *context, void *memory);
    /* Called after each kea_get, kea_probe, kea_find_name and kea_find_guid, hit or miss. Also
     * for each asset that kea_best_match, kea_assets_of_type or kea_assets_of_set hands out, and
     * once, with a GUID of 0 and KEA_NOT_FOUND, where they find none. */
    void (*on_lookup)(void *context, const kea_lookup *lookup);
} kea_options;

/* The caller's own way to read a pack. Zero it first. */
typedef struct kea_io {
    uint64_t size; /* of the pack, in bytes */
    void *context;
    /* Reads exactly that range and returns KEA_OK, or a status for libkea to pass on. Threads that
     * share the pack call it at the same time. */
    kea_status (*read)(void *context, uint64_t offset, void *buffer, size_t length);
    void (*close)(void *context); /* may be NULL; called by kea_close, never after a failure */
    void *reserved[4];
} kea_io;

/* Opens the file at `path` (UTF-8, on Windows too). The file is mapped and only its header is
 * checked, so the time does not depend on its size. It may be replaced while open where the system
 * allows that, but not rewritten in place. `options` may be NULL, and is copied.
 * On failure `*out` is NULL. A pack that needs a codec left out of this build fails here.
 * A file that cannot be mapped, such as one over 2 GB in a 32-bit game, is kept open and read as
 * by kea_open_io. The volumes of a pack split by size are mounted too, as by kea_mount. */
kea_status kea_open(const char *path, const kea_options *options, kea_pack **out);

/* The same for a pack in memory, at any alignment. The bytes must stay until kea_close. */
kea_status kea_open_memory(const void *bytes, size_t size, const kea_options *options,
                           kea_pack **out);

/* The same through `io`, which is copied. Reads the index into memory and checks all of it; after
 * that only kea_read calls `io`. */
kea_status kea_open_io(const kea_io *io, const kea_options *options, kea_pack **out);

/* Lays a patch, an add-on or a named part over `pack`, with the volumes that lie beside it. Every
 * function then answers as one whole pack would. Time and memory grow with the number of assets.
 * Each file's index is checked whole. It is KEA_WRONG_BASE if a strong reference would be neither
 * present nor a hole.
 * A failure changes nothing, and neither does a pack that is already mounted, which is KEA_OK.
 * Strings and kea_assets got earlier stay valid, and keep reading what they read before. */
kea_status kea_mount(kea_pack *pack, const char *path);

/* These find no volumes: mount each yourself, until `missing_volumes` is 0. The `io` of a pack that
 * is already mounted is closed at once. */
kea_status kea_mount_memory(kea_pack *pack, const void *bytes, size_t size);
kea_status kea_mount_io(kea_pack *pack, const kea_io *io);

/* For a pack that starts at `offset` in a larger file. Other bytes may follow it. These and
 * kea_open_appended find no volumes either. */
kea_status kea_open_at(const char *path, uint64_t offset, const kea_options *options,
                       kea_pack **out);
kea_status kea_mount_at(kea_pack *pack, const char *path, uint64_t offset);

/* For the pack that a file ends with, as after `cat game game.kea`. It reads all that comes before
 * the pack. KEA_NOT_A_PACK if there is none, or if it was cut off. */
kea_status kea_open_appended(const char *path, const kea_options *options, kea_pack **out);

/* Closes all that is mounted too. `pack` may be NULL. */
void kea_close(kea_pack *pack);

/* In a stack, the versions and the fingerprint are those of the last patch or add-on. */
typedef struct kea_pack_info {
    uint64_t size;                      /* of all its files */
    uint64_t kesa_version, ket_version; /* of the assets.kesa and tags.ket it was built from */
    uint8_t fingerprint[16];            /* of the contents; the same for any compression */
    uint32_t format_version;
    uint32_t asset_count;
    uint32_t block_size; /* see kea_read */
    uint32_t has_names;  /* 1 if every file has them, else 0 */
    uint32_t file_count;
    uint32_t missing_volumes; /* that the mounted files list, and you have yet to mount */
    uint64_t reserved[7];
} kea_pack_info;

void kea_get_pack_info(const kea_pack *pack, kea_pack_info *out);

/* ---- While the game runs ---- */

/* Takes in what `keapack watch` has published, and any file of the pack that was built anew. Call
 * it once a frame: with nothing new, it costs one stat, and one for each mounted patch or add-on.
 * It follows the paths given to kea_open and kea_mount, so those must still lead to the files.
 * `changed`, which may be NULL, gets the length of the list from kea_changes. Unless that is 0,
 * all that was got from the pack before is void: assets, strings, views and streams.
 * A failure changes nothing. It is tried again when a file changes, or for KEA_OUT_OF_MEMORY and
 * KEA_IO_ERROR at the next call. No other function reads what `keapack watch` publishes. */
kea_status kea_refresh(kea_pack *pack, size_t *changed);

/* The GUIDs of the assets that the last refresh added, changed or removed, ascending. Sets `*count`
 * to their number, and fills `out` with the first `capacity`. Allocates nothing. */
kea_status kea_changes(const kea_pack *pack, uint64_t *out, size_t capacity, size_t *count);

/* ---- Finding assets ----
 *
 * None of these allocates. Each fills `*out` and returns KEA_OK, or zeroes it and returns
 * KEA_NOT_FOUND or KEA_DAMAGED. */

/* A plain value: copy it freely, and use it with the pack that it came from. */
typedef struct kea_asset {
    uint64_t guid;
    uint64_t size;         /* of what kea_read gives */
    uint64_t stored_size;  /* after compression; never more than `size` */
    const char *name;      /* NULL in a pack without names */
    uint32_t type;         /* a KEA_TYPE_ */
    uint32_t index;        /* for kea_asset_at, until the next mount */
    uint32_t file, record; /* where it lies: libkea's own */
    uint64_t reserved[2];
} kea_asset;

/* Live code that names `id` ships the asset, so it is missing only where a SKU omits it. */
kea_status kea_get(const kea_pack *pack, const AssetID *id, kea_asset *out);

/* These three ship nothing: they find an asset only if something else put it in the pack. Names
 * work in a pack without names too. */
kea_status kea_probe(const kea_pack *pack, const WeakAssetID *id, kea_asset *out);
kea_status kea_find_name(const kea_pack *pack, const char *name, kea_asset *out);
kea_status kea_find_guid(const kea_pack *pack, uint64_t guid, kea_asset *out);

/* Finds `path` from the folder of `from`, following `./` and `../`; or from the top, if it starts
 * with a slash. It ships nothing. A path that climbs out of the pack is KEA_NOT_FOUND. Also
 * KEA_NO_NAMES. `out` may be `from`. Only for a name over 1 kB does it allocate. */
kea_status kea_find_relative(const kea_pack *pack, const kea_asset *from, const char *path,
                             kea_asset *out);

/* Every asset, in GUID order, for `index` from 0 to below kea_asset_count. */
size_t kea_asset_count(const kea_pack *pack);
kea_status kea_asset_at(const kea_pack *pack, size_t index, kea_asset *out);

/* ---- Reading ---- */

/* Copies `length` bytes of the asset, from `offset`. A range that passes the end is
 * KEA_BAD_ARGUMENT. After a failure the buffer's contents are undefined.
 * Every block that the range touches is checked and decompressed whole, so use a kea_stream for
 * small reads. What it allocates, it releases before it returns, but for one decoder
 * that each file may keep until kea_close. */
kea_status kea_read(const kea_pack *pack, const kea_asset *asset, uint64_t offset, void *buffer,
                    size_t length);

/* Points `*bytes` at the asset inside the pack, without a copy, until kea_close. That takes an
 * asset stored as it is (`stored_size` equals `size`) in a pack that is mapped or in memory; any
 * other gives KEA_NO_VIEW. Each call checks all the bytes, so keep the pointer. They are aligned
 * to 16 if the pack is. Allocates nothing. */
kea_status kea_view(const kea_pack *pack, const kea_asset *asset, const void **bytes);

/* Reads the whole asset into new memory from the pack's allocator, with a NUL after its `size`
 * bytes. On failure `*bytes` is NULL. The memory is yours, and may outlive the pack. */
kea_status kea_load(const kea_pack *pack, const kea_asset *asset, void **bytes);

/* The same as your options' `release`, or without one, as free(). `bytes` may be NULL. */
void kea_free(const kea_pack *pack, void *bytes);

/* An asset that is read as a file is. It keeps one block, so small reads are cheap. A stream is for
 * one thread at a time, but each thread may have its own. */
typedef struct kea_stream kea_stream;

/* On failure `*out` is NULL. Close a stream before its pack; `stream` may be NULL. */
kea_status kea_stream_open(const kea_pack *pack, const kea_asset *asset, kea_stream **out);
void kea_stream_close(kea_stream *stream);

/* Sets `*done` to the bytes read, and moves on by as many. They are fewer than `length` only at the
 * end, which is KEA_OK, or after a failure, which may be tried again. */
kea_status kea_stream_read(kea_stream *stream, void *buffer, size_t length, size_t *done);

/* The fields are libkea's own. They are here so that a buffered byte costs no call. */
struct kea_stream {
    unsigned char *next, *end;
    kea_status (*read)(kea_stream *stream, void *buffer, size_t length, size_t *done);
};

/* In C++, clang would not let kea.c define the function again. */
#if defined(__GNUC__) && defined(__OPTIMIZE__) && !(defined(__clang__) && defined(__cplusplus))
extern __inline __attribute__((__gnu_inline__)) kea_status
kea_stream_read(kea_stream *stream, void *buffer, size_t length, size_t *done)
{
    if (length != 1 || stream->next == stream->end)
        return stream->read(stream, buffer, length, done);
    __builtin_memcpy(buffer, stream->next++, 1);
    *done = 1;
    return KEA_OK;
}
#endif

/* `position` counts from the start. It may be past the end, where reads give nothing. */
void kea_stream_seek(kea_stream *stream, uint64_t position);
uint64_t kea_stream_tell(const kea_stream *stream);
uint64_t kea_stream_size(const kea_stream *stream);

/* ---- Images and sounds ----
 *
 * These read only the index, and allocate nothing. On failure `*out` is zeroed. */

/* kea_read gives `width` x `height` pixels: red, green, blue and alpha, a byte each, top row
 * first. An image in an atlas has a `size` of 0, and reading it gives KEA_IN_ATLAS. */
typedef struct kea_image_info {
    uint32_t width, height;
    float align_x, align_y; /* the point to draw it by, as fractions of the width and the height */
    uint32_t premultiplied; /* 0 for straight alpha, else 1 */
    uint32_t duration;      /* in milliseconds, for a frame that has one; else 0 */
    uint64_t reserved[4];
} kea_image_info;

/* For a bitmap, a sprite or a tile. */
kea_status kea_get_image_info(const kea_pack *pack, const kea_asset *asset, kea_image_info *out);

/* All in pixels, from the top left corner. */
typedef struct kea_atlas_info {
    uint64_t page;                /* for kea_find_guid: a bitmap, or binary if it is cooked */
    uint32_t x, y, width, height; /* on the page, without the extruded border */
    uint32_t offset_x, offset_y;  /* where that lies in the untrimmed image */
    uint32_t page_width, page_height;
    uint64_t reserved[4];
} kea_atlas_info;

/* For a bitmap, a sprite or a tile. KEA_NOT_FOUND if it is in no atlas, and so has its own pixels.
 * A patch may rearrange a page, so find images and pages again after a mount. */
kea_status kea_get_atlas_info(const kea_pack *pack, const kea_asset *image, kea_atlas_info *out);

typedef struct kea_sheet_info {
    uint32_t piece_count;
    uint32_t cell_width, cell_height, columns; /* all 0 for a sheet of named frames */
    uint64_t reserved[4];
} kea_sheet_info;

/* For a spritesheet or a tileset. */
kea_status kea_get_sheet_info(const kea_pack *pack, const kea_asset *asset, kea_sheet_info *out);

typedef enum kea_sound_end {
    KEA_SOUND_STOPS = 0,
    KEA_SOUND_LOOPS = 1,
    KEA_SOUND_GOES_ON = 2
} kea_sound_end;

/* kea_read gives `frame_count` frames, each a signed, little-endian 16-bit sample per channel. */
typedef struct kea_sound_info {
    uint64_t frame_count;
    uint64_t first_frame; /* where they start in the source file */
    uint64_t next;        /* with KEA_SOUND_GOES_ON, the GUID of the sound that follows */
    uint32_t rate, channels;
    uint32_t end; /* a kea_sound_end */
    /* With KEA_SOUND_LOOPS: on reaching frame `loop_end`, play `loop_start` instead. Else 0. */
    uint64_t loop_start, loop_end;
    uint64_t reserved[2];
} kea_sound_info;

kea_status kea_get_sound_info(const kea_pack *pack, const kea_asset *asset, kea_sound_info *out);

/* ---- Tags ---- */

enum { KEA_MOST_TAGS = 32 };

/* The pairs to match. Zero it, then add them; a pair added twice counts once. */
typedef struct kea_tags {
    uint32_t type;  /* a KEA_TYPE_ to narrow the search to, or 0. It ships nothing. */
    uint32_t count; /* past KEA_MOST_TAGS once it has overflowed */
    uint64_t pairs[KEA_MOST_TAGS];
    uint64_t set; /* from kea_tags_within, or 0 */
    uint64_t reserved[3];
} kea_tags;

/* Each returns KEA_OK or KEA_TOO_MANY_TAGS, which kea_best_match then returns too. The first two
 * ship every asset that could match; the third ships nothing. ASCII case is ignored. */
kea_status kea_tags_add(kea_tags *tags, const TagID *tag);
kea_status kea_tags_add_value(kea_tags *tags, const TagKeyID *key, const char *value);
kea_status kea_tags_add_weak(kea_tags *tags, const char *key, const char *value);

/* Lets only the members of a set compete, in place of any set given before. That ships them all, so
 * weak pairs are enough to choose among them. */
void kea_tags_within(kea_tags *tags, const AssetSetID *set);

/* Finds the assets that have the most of the pairs. Sets `*winners` to their number, and fills
 * `out` with the first `capacity` of them, in GUID order. With a capacity of 0 it only counts, and
 * `out` may be NULL. If no asset has any of the pairs, that is KEA_OK with no winners. Allocates
 * nothing. On failure `*winners` is 0. */
kea_status kea_best_match(const kea_pack *pack, const kea_tags *tags, kea_asset *out,
                          size_t capacity, size_t *winners);

/* ---- Lists ----
 *
 * Each sets `*count` to the length of the whole list and fills `out` with its first `capacity`
 * items. With a capacity of 0, `out` may be NULL. On failure `*count` is 0. None allocates
 * unless it says so. */

/* Every asset of a type, in GUID order. Live code that names `type` ships them all. */
kea_status kea_assets_of_type(const kea_pack *pack, const AssetTypeID *type, kea_asset *out,
                              size_t capacity, size_t *count);

/* The members of a set, in GUID order. Live code that names `set` ships them all. */
kea_status kea_assets_of_set(const kea_pack *pack, const AssetSetID *set, kea_asset *out,
                             size_t capacity, size_t *count);

typedef struct kea_list_entry {
    const char *name;   /* within its folder: it has no slash */
    kea_asset asset;    /* zero for a subfolder */
    uint32_t is_folder; /* 0 or 1 */
    uint64_t reserved[2];
} kea_list_entry;

/* A folder's assets and subfolders, by name with ASCII case ignored. It ships nothing. The top is
 * "", and a slash may end `folder`. KEA_NOT_FOUND if no asset is under it; also KEA_NO_NAMES.
 * `count` may be NULL, and the listing then stops when `out` is full.
 * The first call sorts each file's names, and keeps two pointers for each until kea_close. Later
 * calls allocate nothing, and their time follows the folder's size. */
kea_status kea_list(const kea_pack *pack, const char *folder, kea_list_entry *out, size_t capacity,
                    size_t *count);

/* The GUIDs of a sheet's pieces, row by row or in the order of its frames. It reads the sheet, so
 * it may allocate as kea_read does. A piece that the SKU omits is listed, but not in the pack. */
kea_status kea_asset_pieces(const kea_pack *pack, const kea_asset *sheet, uint64_t *out,
                            size_t capacity, size_t *count);

/* The asset and all that it needs, however indirectly, each once and after what it needs; so the
 * asset itself is last. In a cycle, the one met first comes last. What it allocates, in proportion
 * to the list, it releases before it returns. */
kea_status kea_load_order(const kea_pack *pack, const kea_asset *asset, kea_asset *out,
                          size_t capacity, size_t *count);

/* Asks the system to start reading `count` assets from the disk, with all that kea_load_order would
 * list for them, and fails as that does. It does not wait for the bytes, and checks none. Nothing
 * is asked for a file that is in memory or read through your kea_io, or where the system takes no
 * such hint. What it allocates, it releases before it returns. With a count of 0, `assets` may be
 * NULL. */
kea_status kea_prefetch(const kea_pack *pack, const kea_asset *assets, size_t count);

/* An asset's footer: the GUIDs of its strong and of its weak references, each list ascending. */
kea_status kea_asset_needs(const kea_pack *pack, const kea_asset *asset, uint64_t *out,
                           size_t capacity, size_t *count);
kea_status kea_asset_weak(const kea_pack *pack, const kea_asset *asset, uint64_t *out,
                          size_t capacity, size_t *count);

/* The GUIDs that something names strongly but the SKU left out on purpose, or that are in a part
 * that is not mounted; ascending. */
kea_status kea_holes(const kea_pack *pack, uint64_t *out, size_t capacity, size_t *count);

typedef struct kea_tag {
    const char *key, *value; /* present in a pack without names too */
    uint64_t key_guid, pair_guid;
    uint64_t reserved[2];
} kea_tag;

/* An asset's tags, by the key's GUID and then the pair's. A key may have several values. */
kea_status kea_asset_tags(const kea_pack *pack, const kea_asset *asset, kea_tag *out,
                          size_t capacity, size_t *count);

/* ---- A file's own footer ----
 *
 * An exporter or a level editor may end any file with the GUIDs that it refers to. keapack then
 * takes the file at its word, and ships it with the footer still there. None of these allocates. */

/* The bytes that a footer with so many references takes; 0 if there are too many. */
size_t kea_footer_size(size_t need_count, size_t weak_count);

/* Fills `out`, for the caller to append to the file. A list whose count is 0 may be NULL. A
 * `capacity` below kea_footer_size is KEA_BAD_ARGUMENT. */
kea_status kea_write_footer(const uint64_t *needs, size_t need_count, const uint64_t *weak,
                            size_t weak_count, void *out, size_t capacity);

typedef struct kea_footer {
    size_t content_size; /* the bytes that come before the footer */
    size_t need_count, weak_count;
    const void *guids; /* inside the bytes that it was read from */
    uint64_t reserved[4];
} kea_footer;

/* Reads the footer that `bytes` end in. KEA_NOT_FOUND if they have none; also KEA_DAMAGED or
 * KEA_TOO_NEW. On failure `*out` is zeroed. */
kea_status kea_read_footer(const void *bytes, size_t size, kea_footer *out);

/* A reference, in the order written. 0 for an index past its count. */
uint64_t kea_footer_need(const kea_footer *footer, size_t index);
uint64_t kea_footer_weak(const kea_footer *footer, size_t index);

/* Lists the strong references that `pack` lacks, as the lists above do. With a count of 0 the file
 * can be loaded, since a pack holds all that its own assets need. */
kea_status kea_footer_missing(const kea_pack *pack, const kea_footer *footer, uint64_t *out,
                              size_t capacity, size_t *count);

#include "kea_world.h"

#ifdef __cplusplus
}
#endif

#endif
