/* What `pack` leaves under build/SKU/ so that the plan can be made again and explained: the live
 * IDs, and hashes of the inputs' contents, to tell that one has changed. */
#pragma once

#include "packager/plan/packing.h"

typedef enum kp_input_role {
    KP_AS_EXECUTABLE,
    KP_AS_MAP,
    KP_AS_BASE,
    KP_AS_SUPPORTED
} kp_input_role;

typedef struct kp_recorded_file {
    const char *path;
    kp_input_role role;
    uint64_t content; /* a hash; 0 if the file cannot be read */
} kp_recorded_file;

typedef struct kp_recorded_pack {
    kp_packed_file file;
    uint64_t content; /* as for KP_AS_BASE */
} kp_recorded_pack;

typedef struct kp_record {
    kp_strings vars;
    KP_ARRAY(kp_recorded_file) link; /* executables in module order, then maps and bases */

    /* Only in a record that was read. */
    KP_ARRAY(kp_recorded_pack) packs;
    uint64_t project_hash, assets_hash, weights_hash;
    bool has_failed; /* on its gaps, so it has no packs and no weights */
    bool is_over_budget;
    bool is_of_other_version; /* so nothing else was read */
    kp_live_ids live;
    kp_arena arena;
} kp_record;

#define KP_RECORD_HEADING "keapack record 3\n"
#define KP_RECORD_PATH "%s/%s/keapack.record" /* the state folder and the SKU */

/* Call it before reading the link, so that a change made meanwhile is not missed later. */
kp_record kp_begin_record(kp_runner *runner, const kp_link *link, const kp_strings *vars);

/* What a patch or an add-on holds depends on its bases too, and any pack on the add-ons that it
 * supports. Call it before reading them. */
void kp_record_packs(kp_record *record, const kp_strings *bases, const kp_sku *sku);

/* Also takes a plan that could not be packed for its gaps or its budget. */
bool kp_write_record(const kp_record *record, const kp_plan *plan, const kp_packing *packing,
                     kp_diag *diag);
void kp_free_record(kp_record *record);

uint64_t kp_hash_input(kp_runner *runner, const char *path, kp_input_role role);

/* Covers what ships and nothing else, so that work on other assets leaves a record good. */
uint64_t kp_hash_shipped(const kp_plan *plan);
