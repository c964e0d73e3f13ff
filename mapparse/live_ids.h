/* Which IDs a link kept. They are read from the executable, and checked against the linker's map.
 */
#pragma once

#include "base/diag.h"
#include "mapparse/record.h"

/* What a project's IDs are called. */
typedef struct kp_id_names {
    kp_strings prefixes; /* a symbol that starts with one of these must be an ID */
    kp_strings ignored;  /* except these */
    const void *context;
    /* False if the project has no such ID. Neither function is asked about canaries. */
    bool (*find)(const void *context, const char *symbol, kp_id *id);
    /* NULL if the project has no such ID. */
    const char *(*symbol_of)(const void *context, kp_id id, kp_arena *arena);
} kp_id_names;

typedef struct kp_link {
    kp_strings maps, executables; /* paths; a map may be "-" */
    bool trust_map;               /* do without an executable */
    bool allow_unstripped;
    bool allow_no_ids; /* for a caller that only lists them */
    const char *sku;   /* if not NULL, a module with a stamp must have this SKU's */
    uint64_t stamp;
    bool has_other_stamps; /* some SKU with code has other defines */
} kp_link;

typedef struct kp_live_id {
    kp_id id;
    uint32_t module; /* the first executable that holds it, or KP_NONE with none given */
} kp_live_id;

/* Sorted by kind, then GUID. No canaries, and only IDs that the project has. */
typedef KP_ARRAY(kp_live_id) kp_live_ids;

/* Unites the live IDs of all modules, or refuses where there is any doubt about them. */
bool kp_find_live_ids(const kp_link *link, const kp_id_names *names, kp_live_ids *live,
                      kp_diag *diag);

/* Appends the live symbols that start with `prefix`, sorted, for a program with no project. */
bool kp_find_live_symbols(const kp_link *link, const char *prefix, kp_arena *arena,
                          kp_strings *symbols, kp_diag *diag);

/* Appends the record of every ID in an executable, canaries too, sorted by kind, then GUID. */
typedef KP_ARRAY(kp_id) kp_ids;
bool kp_scan_records(const char *path, kp_ids *ids, kp_diag *diag);
