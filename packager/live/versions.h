/* Which version of each GUID the pack holds, and which the game can see. */
#pragma once

#include "base/table.h"
#include "packager/kea/payload.h"

/* Any other version is a hash of all that a game can ask of an asset. */
enum { KP_NO_VERSION, KP_HOLE_VERSION };

typedef struct kp_version {
    uint64_t guid, version;
    const kp_pack_entry *entry; /* NULL unless it is an asset */
} kp_version;

/* What some GUIDs should now be. A zeroed one is empty. */
typedef struct kp_versions {
    KP_ARRAY(kp_version) list;
    kp_table by_guid;
} kp_versions;

/* Each replaces what was said of the GUID before. The second borrows the entries. */
void kp_set_version(kp_versions *versions, uint64_t guid, uint64_t version);
void kp_set_assets(kp_versions *versions, const kp_pack_contents *contents,
                   kp_payload_source payloads);
void kp_free_versions(kp_versions *versions);

typedef struct kp_published {
    uint64_t guid;
    uint64_t packed, seen; /* versions */
    char *name;            /* NULL unless it has been an asset */
} kp_published;

/* A zeroed one is empty. */
typedef struct kp_ledger {
    KP_ARRAY(kp_published) rows;
    kp_table by_guid;
    kp_guids updated; /* those that the game does not see as they are packed */
    kp_table updated_by_guid;
    size_t asset_count; /* that the game sees */
} kp_ledger;

/* All zeros for a GUID that neither has. */
kp_published kp_published_of(const kp_ledger *ledger, uint64_t guid);

/* The game now sees these. With `are_packed`, they are in the pack too. */
void kp_record_versions(kp_ledger *ledger, const kp_versions *versions, bool are_packed);
void kp_free_ledger(kp_ledger *ledger);

static inline bool kp_is_asset_version(uint64_t version)
{
    return version > KP_HOLE_VERSION;
}
