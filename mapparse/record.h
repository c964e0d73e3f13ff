/* The bytes behind every ID variable, by which an executable can be searched for live IDs:
 * four 64-bit words in the target's byte order, namely magic, GUID, kind and check. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

#define KP_RECORD_MAGIC UINT64_C(0xb7e4a1d96c3f52a8)
enum { KP_RECORD_SIZE = 32 };

typedef enum kp_id_kind {
    KP_ID_STRONG = 1,
    KP_ID_WEAK = 2,
    KP_ID_TAG = 3,
    KP_ID_KEY = 4,
    KP_ID_TYPE = 5,   /* the GUID is the type's number */
    KP_ID_CANARY = 6, /* the GUID is from kp_canary_guid */
    KP_ID_SET = 7,
} kp_id_kind;

typedef struct kp_id {
    uint64_t guid;
    kp_id_kind kind;
} kp_id;

/* Tells a record from a chance occurrence of the magic number. */
static inline uint64_t kp_record_check(uint64_t guid, uint64_t kind)
{
    uint64_t mixed = (guid ^ KP_RECORD_MAGIC) * UINT64_C(0x9e3779b97f4a7c15) + kind;
    return (mixed ^ mixed >> 29) * UINT64_C(0xbf58476d1ce4e5b9);
}

/* Canaries are IDs that no live code uses, so one that survives shows how the link falls short.
 * Every shard of definitions has its own, named KP_CANARY_PREFIX, a word, `_` and the shard. */
#define KP_CANARY_PREFIX "KEA_CANARY_"

typedef enum kp_canary {
    KP_CANARY_UNUSED,   /* nothing refers to it: survives when nothing is stripped */
    KP_CANARY_FUNCTION, /* only a dead function does */
    KP_CANARY_TABLE,    /* only a dead table does */
    KP_CANARY_KINDS,
} kp_canary;

static inline const char *kp_canary_word(kp_canary canary)
{
    if (canary == KP_CANARY_UNUSED)
        return "UNUSED";
    return canary == KP_CANARY_FUNCTION ? "FUNCTION" : "TABLE";
}

/* The low byte is the kp_canary. */
static inline uint64_t kp_canary_guid(kp_canary canary, uint32_t shard)
{
    return (uint64_t)shard << 8 | (uint64_t)canary;
}

/* Definitions that are compiled with KEA_STAMP put two more words after every record: this magic
 * and the stamp of a SKU's defines. So the stamp survives any link that an ID survives.
 * A scan reports it as a canary whose GUID is the stamp, which always has this low byte. */
#define KP_STAMP_MAGIC UINT64_C(0x8d5c27f1e09b46d3)
enum { KP_STAMP_LOW_BYTE = 0xff, KP_STAMPED_RECORD_SIZE = KP_RECORD_SIZE + 16 };

/* A map shows no bytes, so each shard also has a symbol that the linker must keep: this prefix, the
 * shard, `_` and the stamp as a C constant. Windows has no portable way to keep one. */
#define KP_STAMP_PREFIX KP_CANARY_PREFIX "STAMP_"

static inline bool kp_is_stamp(kp_id id)
{
    return id.kind == KP_ID_CANARY && (uint8_t)id.guid == KP_STAMP_LOW_BYTE;
}

static inline bool kp_is_record_size(uint64_t size)
{
    return size == KP_RECORD_SIZE || size == KP_STAMPED_RECORD_SIZE;
}
