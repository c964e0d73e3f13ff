/* What the cache knows of this checkout's sources: the digest that goes with each stamp, so that an
 * unchanged file is not read, and what was last made from it, so that new work can be explained. */
#pragma once

#include "packager/cache/cache.h"
#include "packager/catalog/catalog.h"

typedef enum kp_work { KP_SCANNING, KP_COOKING, KP_WORK_KINDS } kp_work;

/* Of an asset's source as it is now. */
typedef struct kp_facts {
    kp_digest content; /* as kp_content_digest gives it */
    bool has_content;
    bool has_ends, has_own_footer, suggests_stock; /* what kp_scan_ends found */
    bool is_recalled, is_changed;                  /* from, and since, the cache's note */
    uint8_t codec;                                 /* of the last cooking */
    uint32_t settings[KP_WORK_KINDS];              /* a hash of those of the last work; 0 if none */
} kp_facts;

/* Work that the cache could not spare. */
typedef struct kp_redone {
    uint32_t asset;
    kp_work work;
    const char *reason;
} kp_redone;

typedef struct kp_ledger {
    kp_cache *cache; /* borrowed */
    const kp_catalog *catalog;
    unsigned jobs;        /* 1 until set */
    bool may_add;         /* set it to have scans and facts kept */
    bool explains;        /* fill `redone` */
    bool must_start_over; /* cached scans were used that have since proved unreliable */
    bool is_shut_out;     /* the turn could not be had, so one scan's error stands for all */
    bool is_claimed;
    kp_digest tool, checkout;
    kp_facts *facts;
    kp_table inputs_by_asset;
    KP_ARRAY(kp_digest) inputs;
    KP_ARRAY(kp_redone) redone;
    size_t done[KP_WORK_KINDS];
    kp_arena arena;
} kp_ledger;

/* Differs between any two builds of keapack, or of a library that shapes a pack's bytes. */
kp_digest kp_tool_digest(void);

void kp_open_ledger(kp_ledger *ledger, kp_cache *cache, const kp_catalog *catalog);
void kp_close_ledger(kp_ledger *ledger);

kp_facts *kp_facts_of(kp_ledger *ledger, uint32_t asset);
void kp_learn_ends(kp_facts *facts, bool has_own_footer, bool suggests_stock);
void kp_learn_content(kp_ledger *ledger, uint32_t asset, kp_digest content);

/* Reads those of the assets' sources whose contents are not known. */
bool kp_hash_sources(kp_ledger *ledger, const kp_indices *assets, kp_diag *diag);

/* A digest of the other files that an asset is built from, once its scan has found them. */
void kp_set_inputs(kp_ledger *ledger, uint32_t asset, kp_digest inputs);
const kp_digest *kp_inputs_of(const kp_ledger *ledger, uint32_t asset);

/* Notes that work was done. `settings` is all that it depends on but files, the tool and `codec`.
 * `reason` is for when none of those has changed, and may be NULL. */
void kp_note_work(kp_ledger *ledger, uint32_t asset, kp_work work, kp_digest settings,
                  uint8_t codec, const char *reason);

/* Begin and end work on one subject that stands for everything. Claiming twice does nothing. */
bool kp_claim_cache(kp_ledger *ledger, kp_diag *diag);
bool kp_release_cache(kp_ledger *ledger, kp_diag *diag);

/* Adds what was learnt to the cache, and ends the turn. */
bool kp_save_ledger(kp_ledger *ledger, kp_diag *diag);

/* A key in the cache for something that holds only in this checkout. */
kp_digest kp_checkout_key(const kp_ledger *ledger, const char *kind, const char *name);
