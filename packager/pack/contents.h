/* What goes in a pack. */
#pragma once

#include "base/memory.h"

typedef struct kp_pack_tag {
    const char *key, *value;
} kp_pack_tag;

typedef struct kp_pack_entry {
    const char *name;
    uint64_t guid;
    uint32_t type;        /* a KEA_TYPE_; 0 for text or binary, as kp_looks_like_text decides */
    uint32_t asset;       /* its place in the catalog */
    uint32_t payload;     /* its item in the cache, after kp_prepare_payloads */
    kp_indices tags;      /* into kp_pack_contents.tags; no repeats */
    kp_guids needs, weak; /* the footer: each sorted, no repeats */
} kp_pack_entry;

typedef struct kp_pack_contents {
    KP_ARRAY(kp_pack_entry) entries; /* in the order their data is laid out */
    KP_ARRAY(kp_pack_tag) tags;      /* only those that an entry uses are written */
    kp_guids holes;                  /* named strongly, left out on purpose; sorted, no repeats */
    uint64_t kesa_version, ket_version;
    bool names;
} kp_pack_contents;
