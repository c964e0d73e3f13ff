/* The bytes of a KEA file, shared by its reader and its writer. docs/format.md explains them.
 * Each enumeration gives the offsets of one record's fields and ends with the record's size. */
#ifndef KEA_FORMAT_H
#define KEA_FORMAT_H

#include <stddef.h>
#include <stdint.h>

/* The spelling that compilers accept under every -std. */
#if defined(__GNUC__) || defined(_MSC_VER)
#define KEA_INLINE static __inline
#else
#define KEA_INLINE static inline
#endif

#define KEA_MAGIC "\211KEA\r\n\032\n"
#define KEA_ABSENT UINT32_MAX /* in place of a name's offset, or of typed information's index */

enum {
    KEA_MAGIC_SIZE = 8,
    KEA_FORMAT_VERSION = 1,
    KEA_SECTION_ALIGNMENT = 64,
    KEA_PAYLOAD_ALIGNMENT = 16,
    KEA_LEAST_BLOCK_SIZE = 1 << 12,
    KEA_MOST_BLOCK_SIZE = 1 << 24,
    KEA_MOST_BUCKET_BITS = 31,
    KEA_DIGEST_SIZE = 16
};

enum { KEA_CODEC_NONE = 0, KEA_CODEC_ZLIB = 1, KEA_CODEC_ZSTD = 2 };

/* A reader must refuse a pack with a feature that it does not know, and ignore such a flag. */
enum {
    KEA_FEATURE_ZLIB = 1,
    KEA_FEATURE_ZSTD = 2,
    KEA_FEATURE_STACKS = 4,
    KEA_FEATURE_ANY_BASE = 8,
    KEA_FEATURE_SETS = 16,
    KEA_FEATURE_LOOP_POINTS = 32,
    KEA_FEATURE_ATLASES = 64,
    KEA_KNOWN_FEATURES = 127
};
enum { KEA_FLAG_NAMES = 1 };

enum {
    KEA_HEADER_CHECK = 8, /* CRC-32 of the header from the next field on */
    KEA_HEADER_VERSION = 12,
    KEA_HEADER_FEATURES = 16,
    KEA_HEADER_FLAGS = 20,
    KEA_HEADER_FILE_SIZE = 24,
    KEA_HEADER_DATA = 32,
    KEA_HEADER_KESA = 40,
    KEA_HEADER_KET = 48,
    KEA_HEADER_FINGERPRINT = 56,
    KEA_HEADER_BLOCK_SIZE = 72,
    KEA_HEADER_BUCKET_BITS = 76,
    KEA_HEADER_INDEX_CHECK = 80, /* CRC-32 of all between the header and the data */
    KEA_HEADER_KIND = 84,
    KEA_HEADER_VOLUME = 88,
    KEA_HEADER_STAMP = 120, /* of the SKU's defines, or 0; no part of the fingerprint */
    KEA_HEADER_SECTIONS = 128,
    KEA_HEADER_SIZE = 640
};

enum { KEA_SLOT_OFFSET = 0, KEA_SLOT_LENGTH = 8, KEA_SLOT_SIZE = 16 };

typedef enum kea_section_id {
    KEA_TAG_KEYS,
    KEA_TAG_VALUES,
    KEA_ASSET_TAGS,
    KEA_PAIRS,
    KEA_INDICES,
    KEA_TYPES,
    KEA_ASSETS,
    KEA_BUCKETS,
    KEA_FOOTERS,
    KEA_HOLES,
    KEA_DIGESTS,
    KEA_TYPED_INFO,
    KEA_TAG_TEXT,
    KEA_NAMES,
    KEA_BASES,
    KEA_REMOVED,
    KEA_VOLUMES,
    KEA_PARTS,
    KEA_PART_NAMES,
    KEA_TAKEN,
    KEA_KNOWN_SECTIONS,
    KEA_SECTION_SLOTS = 32
} kea_section_id;

enum {
    KEA_KEY_GUID = 0,
    KEA_KEY_FIRST = 8,
    KEA_KEY_COUNT = 12,
    KEA_KEY_TEXT = 16,
    KEA_KEY_SIZE = 24
};
enum { KEA_VALUE_GUID = 0, KEA_VALUE_KEY = 8, KEA_VALUE_TEXT = 12, KEA_VALUE_SIZE = 16 };
enum { KEA_PAIR_GUID = 0, KEA_PAIR_RANGE = 8, KEA_PAIR_SIZE = 16 };
enum { KEA_RANGE_FIRST = 0, KEA_RANGE_COUNT = 4, KEA_RANGE_SIZE = 8 };
enum { KEA_BLOCK_END = 0, KEA_BLOCK_CHECK = 8, KEA_BLOCK_ROW_SIZE = 12 };

enum {
    KEA_ASSET_GUID = 0,
    KEA_ASSET_OFFSET = 8,
    KEA_ASSET_LENGTH = 16,
    KEA_ASSET_STORED = 24,
    KEA_ASSET_NAME = 32,
    KEA_ASSET_INFO = 36,
    KEA_ASSET_FOOTER = 40,
    KEA_ASSET_NEED_COUNT = 44,
    KEA_ASSET_WEAK_COUNT = 48,
    KEA_ASSET_FIRST_TAG = 52,
    KEA_ASSET_TAG_COUNT = 56, /* 16 bits */
    KEA_ASSET_TYPE = 58,      /* 8 bits */
    KEA_ASSET_CODEC = 59,     /* 8 bits */
    KEA_ASSET_CHECK = 60,
    KEA_ASSET_SIZE = 64
};

/* What an image, a sheet or a sound is like. Sounds use the second row of names. */
enum {
    KEA_INFO_CHECK = 0,
    KEA_INFO_FLAGS = 4,
    KEA_INFO_WIDTH = 8,
    KEA_INFO_HEIGHT = 12,
    KEA_INFO_ALIGN_X = 16, /* IEEE 754 single precision */
    KEA_INFO_ALIGN_Y = 20,
    KEA_INFO_DURATION = 24,
    KEA_INFO_COLUMNS = 28,
    KEA_INFO_SIZE = 32
};
enum { KEA_INFO_RATE = 8, KEA_INFO_CHANNELS = 12, KEA_INFO_NEXT = 16, KEA_INFO_FIRST_FRAME = 24 };
enum { KEA_INFO_PREMULTIPLIED = 1, KEA_INFO_LOOPS = 2, KEA_INFO_GOES_ON = 4 };
/* A sound with this flag loops in part, and has two 32-bit frame numbers in place of `next`. */
enum { KEA_INFO_LOOP_POINTS = 16, KEA_INFO_LOOP_START = 16, KEA_INFO_LOOP_END = 20 };

/* An image with this flag has no payload, and its item is followed by one that gives its place.
 * The fields have 16 bits, but for the check word and the page's GUID. */
enum { KEA_INFO_IN_ATLAS = 8 };
enum {
    KEA_PLACE_PAGE_WIDTH = 4,
    KEA_PLACE_PAGE_HEIGHT = 6,
    KEA_PLACE_PAGE = 8,
    KEA_PLACE_X = 16,
    KEA_PLACE_Y = 18,
    KEA_PLACE_WIDTH = 20,
    KEA_PLACE_HEIGHT = 22,
    KEA_PLACE_LEFT = 24,
    KEA_PLACE_TOP = 26
};

/* A file's own footer: its strong GUIDs, its weak ones, then this. */
#define KEA_TRAILER_MAGIC "\211KEAFOOT"
enum {
    KEA_TRAILER_NEED_COUNT = 0,
    KEA_TRAILER_WEAK_COUNT = 4,
    KEA_TRAILER_VERSION = 8,
    KEA_TRAILER_CHECK = 12, /* CRC-32 of the footer up to this field */
    KEA_TRAILER_MARK = 16,
    KEA_TRAILER_SIZE = 24
};
enum { KEA_FOOTER_VERSION = 1, KEA_MOST_FOOTER_GUIDS = 1 << 24 };

/* Updates lie end to end in a file named as the pack with this suffix. Each is a frame, then a
 * patch. */
#define KEA_LOG_SUFFIX ".live"
#define KEA_FRAME_MAGIC "\211KEALIVE"
enum {
    KEA_FRAME_SERIES = 8, /* the same throughout one file, and another in the next */
    KEA_FRAME_BASE = 16,  /* the pack's fingerprint */
    KEA_FRAME_LENGTH = 32,
    KEA_FRAME_BODY_CHECK = 40, /* CRC-32 of the patch */
    KEA_FRAME_CHECK = 44,      /* CRC-32 of the frame up to this field */
    KEA_FRAME_SIZE = 48
};

/* The size of one item of a known section. */
KEA_INLINE size_t kea_item_size(kea_section_id section)
{
    switch (section) {
    case KEA_TAG_KEYS:
        return KEA_KEY_SIZE;
    case KEA_ASSETS:
        return KEA_ASSET_SIZE;
    case KEA_TYPED_INFO:
        return KEA_INFO_SIZE;
    case KEA_TAG_VALUES:
    case KEA_PAIRS:
    case KEA_DIGESTS:
    case KEA_BASES:
    case KEA_VOLUMES:
    case KEA_PARTS:
        return 16;
    case KEA_TYPES:
    case KEA_FOOTERS:
    case KEA_HOLES:
    case KEA_REMOVED:
    case KEA_TAKEN:
        return 8;
    case KEA_ASSET_TAGS:
    case KEA_INDICES:
    case KEA_BUCKETS:
        return 4;
    default:
        return 1;
    }
}

/* The members of a set share a tag with this key, which no project can give. */
#define KEA_SET_KEY ""

KEA_INLINE int kea_is_set_key(const char *key)
{
    return key[0] == '\0';
}

KEA_INLINE uint32_t kea_load16(const unsigned char *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8;
}

KEA_INLINE uint32_t kea_load32(const unsigned char *at)
{
    return (uint32_t)at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

KEA_INLINE uint64_t kea_load64(const unsigned char *at)
{
    return (uint64_t)kea_load32(at) | (uint64_t)kea_load32(at + 4) << 32;
}

/* `alignment` is a power of two. */
KEA_INLINE uint64_t kea_align(uint64_t offset, uint64_t alignment)
{
    return (offset + alignment - 1) & ~(alignment - 1);
}

KEA_INLINE uint64_t kea_block_count(uint64_t size, uint32_t block_size)
{
    return size / block_size + (size % block_size != 0);
}

/* The top `bits` bits, which may be none. */
KEA_INLINE size_t kea_bucket_of(uint64_t guid, uint32_t bits)
{
    return (size_t)(guid >> 1 >> (63 - bits));
}

/* Where probing for a pair starts. `capacity` is a power of two. */
KEA_INLINE size_t kea_pair_home(uint64_t guid, size_t capacity)
{
    return (size_t)(guid ^ guid >> 32) & (capacity - 1);
}

KEA_INLINE uint64_t kea_mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * UINT64_C(0x9e3779b97f4a7c15);
    return state ^ state >> 32;
}

/* Not a CRC, because it is tested on every look-up. */
KEA_INLINE uint32_t kea_asset_check(const unsigned char *record)
{
    uint64_t state = 1;
    size_t at;
    for (at = 0; at < KEA_ASSET_TAG_COUNT; at += 8)
        state = kea_mix(state, kea_load64(record + at));
    return (uint32_t)kea_mix(state, kea_load32(record + at));
}

/* Takes in the asset's GUID, so that one asset's information cannot pass for another's. */
KEA_INLINE uint32_t kea_info_check(const unsigned char *info, uint64_t guid)
{
    uint64_t state = kea_mix(kea_mix(1, guid), kea_load32(info + KEA_INFO_FLAGS));
    size_t at;
    for (at = KEA_INFO_WIDTH; at < KEA_INFO_SIZE; at += 8)
        state = kea_mix(state, kea_load64(info + at));
    return (uint32_t)state;
}

#endif
