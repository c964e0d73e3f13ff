/* Which asset a reference means. Done afresh in every walk, since files come and go. */
#pragma once

#include "packager/catalog/catalog.h"

typedef struct kp_resolution {
    uint32_t asset;      /* KP_NONE if missing */
    const char *written; /* the candidate that was found, or else the first */
    const char *name;    /* that, as an asset's name; if missing, the likelier place for it */
    bool wrong_case;
    uint64_t guid;    /* of `name`, or as a footer gives it */
    bool is_dangling; /* `name` is, or lies below, a link that leads nowhere */
} kp_resolution;

/* For a KP_NEEDS or KP_WEAK reference of the asset `from`. */
kp_resolution kp_resolve(const kp_catalog *catalog, uint32_t from, const kp_reference *reference,
                         kp_arena *arena);

/* The same, but it passes over candidates whose item of `bars` is not 0, unless all that exist are
 * such. `bars` may be NULL. */
kp_resolution kp_resolve_allowed(const kp_catalog *catalog, const uint8_t *bars, uint32_t from,
                                 const kp_reference *reference, kp_arena *arena);

/* Whether the name is, or lies below, a link that leads nowhere and that is not waived. */
bool kp_is_dangling(const kp_catalog *catalog, const char *name);

/* The first of `guids` that the reference may mean, in the order that kp_resolve tries names. It
 * is 0 if there is none, or if the asset `rival` or a dangling link comes before it. */
uint64_t kp_resolve_among(const kp_table *guids, const kp_catalog *catalog, uint32_t from,
                          const kp_reference *reference, uint32_t rival, kp_arena *arena);

/* Where the reference is written: in a Lua file, or in the asset `from` or one that it includes. */
kp_place kp_place_of(const kp_catalog *catalog, uint32_t from, const kp_reference *reference);

/* The second form in which `allow_missing` may match a reference. Free it. */
kp_buffer kp_tidy_reference(const char *written);

/* Whether `allow_missing` covers a reference written so. */
bool kp_allows_missing(const kp_project *project, const char *written);

/* The entry of `allow_missing` with this GUID, or NULL. A file's own footer has no names, so only
 * an entry without wildcards can be matched to it. */
const char *kp_waiver_of_guid(const kp_project *project, uint64_t guid);
