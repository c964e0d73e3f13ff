/* What goes in a pack. */
#pragma once

#include "base/hash.h"
#include "base/memory.h"
#include "deps/footer.h"
#include "runtime/kea.h"

typedef struct kp_pack_tag {
    const char *key, *value;
} kp_pack_tag;

typedef struct kp_pack_entry {
    const char *name;
    uint64_t guid;
    uint32_t type;    /* a KEA_TYPE_; 0 for text or binary, as kp_looks_like_text decides */
    uint32_t asset;   /* its place in the catalog; past the end for an atlas's page */
    uint32_t payload; /* its item in the cache, after kp_prepare_payloads */
    bool is_in_atlas; /* then it has a place, and no payload */
    const struct kp_source *output; /* its cookers'; NULL where it is packed from its source */
    kp_few_indices tags;            /* into kp_pack_contents.tags; no repeats */
    kp_footer footer;               /* each list sorted, no repeats */
} kp_pack_entry;

typedef KP_ARRAY(kp_digest) kp_fingerprints;

typedef struct kp_pack_part {
    const char *name; /* "de" for NAME.de.kea */
    kp_digest fingerprint;
} kp_pack_part;

/* How a file stacks with others; all zero for a whole pack in one file. A file lists its volumes
 * and parts by fingerprint, and only what it lists mounts on it, so draft them first and take
 * kp_draft_fingerprint. Any kind but a volume may have volumes. A whole pack, an add-on or a patch
 * may have parts. */
typedef struct kp_stacking {
    kea_pack_kind kind;
    kp_fingerprints bases;   /* of an add-on or a patch: kp_stack_bases */
    kp_guids removed;        /* of a patch: hidden in its bases and their parts; sorted */
    kp_fingerprints volumes; /* of NAME.2.kea, NAME.3.kea, ... */
    KP_ARRAY(kp_pack_part) parts;
    const char *part_name;  /* of a part */
    uint32_t volume_number; /* of a volume, from 2 */
    bool any_base;          /* of an add-on: its bases need not be the ones that are mounted */
    kp_guids taken;         /* of an add-on: the roots that it leaves to its base; sorted */
} kp_stacking;

/* A stack's holes are those of its files, less the assets that it has. A patch's replace those of
 * its bases, so it lists them all. Parts are optional: list as a hole, too, each asset of a part
 * that code or another file names strongly. No file lists an asset of its own. */
typedef struct kp_pack_contents {
    KP_ARRAY(kp_pack_entry) entries; /* in the order their data is laid out */
    KP_ARRAY(kp_pack_tag) tags;      /* only those that an entry uses are written */
    kp_guids holes;                  /* named strongly, left out on purpose; sorted, no repeats */
    uint64_t kesa_version, ket_version;
    uint64_t stamp; /* of the SKU's defines; 0 for none */
    bool names;
    kp_stacking stacking;
} kp_pack_contents;
