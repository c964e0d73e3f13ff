/* What the files of this folder share. */
#pragma once

#include "base/threads.h"
#include "packager/action/action.h"

/* Short hashes of what an asset's last work of one kind was done from, to explain the next. */
typedef struct kp_history {
    uint32_t content, settings; /* `settings` is 0 if there has been none */
    uint16_t tools, variant;
} kp_history;

typedef struct kp_facts {
    kp_digest content;
    kp_history history[KP_WORK_KINDS];
    uint32_t version; /* of the source, that `content` and `marks` hold for */
    uint8_t marks;
    bool is_unsaved;
    uint8_t last_plain_type;
} kp_facts;

/* A result that this process added, and what it was made from. */
typedef struct kp_held {
    uint64_t slot; /* a hash of the asset and the kind of action */
    uint64_t key;
    uint32_t handle, version;
} kp_held;

struct kp_runner {
    kp_runner_options options;
    const kp_sources *sources;
    kp_digest program, checkout;
    kp_mutex *opening;
    kp_cache *_Atomic cache;
    kp_remote *remote;        /* may be NULL */
    struct kp_sender *sender; /* NULL unless that may be written */
    kp_traffic traffic;       /* hits and misses since kp_finish_sharing */

    kp_mutex *mutex;          /* guards the rest */
    KP_ARRAY(kp_facts) facts; /* by handle */
    kp_indices unsaved;
    kp_work_log log;
    KP_ARRAY(kp_held) held;
    kp_table held_by_slot;
    size_t held_after_sweep;
};

/* False while the source would have to be read. */
bool kp_recall_content(kp_runner *runner, const kp_source *source, kp_digest *content);

/* Records what the action's work was done from. Returns what the work before it was done from. */
kp_history kp_replace_history(kp_runner *runner, const kp_action *action, kp_work work,
                              kp_history now);

void kp_save_facts(kp_runner *runner);

/* Notes an item that was added for the action, and lets go of the one that it replaces. */
void kp_hold_item(kp_runner *runner, const kp_action *action, const char *kind, kp_digest key);

/* A key for something that holds only in this checkout. */
kp_digest kp_checkout_key(const kp_runner *runner, const char *topic, const char *name);

/* Never 0. The path counts, since two disks may have one inode number. */
uint64_t kp_hash_stamp(const kp_runner *runner, const char *path, kp_stamp stamp);
