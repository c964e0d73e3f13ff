/* Writes a KEA file from a list of what goes in it. */
#pragma once

#include "base/files.h"
#include "base/progress.h"
#include "packager/catalog/catalog.h"

typedef struct kp_pack_tag {
    const char *key, *value;
} kp_pack_tag;

typedef struct kp_pack_entry {
    const char *name;
    uint64_t guid;
    uint32_t type;        /* a KEA_TYPE_; 0 for text or binary, as kp_looks_like_text decides */
    uint32_t asset;       /* for a cooked type, its place in kp_pack_contents.catalog */
    const char *path;     /* the file that holds its bytes */
    kp_stamp stamp;       /* the file must still have it once read */
    kp_indices tags;      /* into kp_pack_contents.tags; no repeats */
    kp_guids needs, weak; /* the footer: each sorted, no repeats */
} kp_pack_entry;

typedef struct kp_pack_contents {
    KP_ARRAY(kp_pack_entry) entries; /* in the order their data is laid out */
    KP_ARRAY(kp_pack_tag) tags;      /* only those that an entry uses are written */
    kp_guids holes;                  /* named strongly, left out on purpose; sorted, no repeats */
    const kp_catalog *catalog;       /* may be NULL if no entry is of a cooked type */
    uint64_t kesa_version, ket_version;
} kp_pack_contents;

typedef struct kp_pack_options {
    kp_compression compression;
    bool names;
    unsigned jobs;
    kp_progress progress;
} kp_pack_options;

typedef struct kp_pack_result {
    uint64_t size; /* of the file */
    bool changed;  /* false if the file already held these bytes and was left alone */
} kp_pack_result;

/* On failure the file at `path` is as it was. */
bool kp_write_pack(const char *path, const kp_pack_contents *contents,
                   const kp_pack_options *options, kp_pack_result *result, kp_diag *diag);
