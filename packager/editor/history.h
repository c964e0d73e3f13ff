/* The edits that can be undone and redone. A step holds only the records and files that it changed,
 * so undoing it leaves alone what others have changed since. */
#pragma once

#include "packager/editor/status.h"
#include "packager/store/edit.h"

typedef enum kp_side { KP_BEFORE, KP_AFTER } kp_side;

/* A record that did not exist is gone. */
typedef struct kp_record_change {
    kp_stored sides[2];
} kp_record_change;

typedef struct kp_file_change {
    const char *paths[2];
    bool is_new;    /* it was added, so before that it lies aside, where it is no asset */
    kp_stamp stamp; /* of such a file, as it was added */
} kp_file_change;

typedef struct kp_history_step {
    uint64_t id;
    const char *label;
    const char *group; /* of the uploads that belong to it, or NULL */
    KP_ARRAY(kp_record_change) records;
    KP_ARRAY(kp_file_change) files;
    uint64_t versions[2]; /* of all records, by side */
    kp_arena arena;
} kp_history_step;

/* A zeroed one is empty. */
typedef struct kp_history {
    KP_ARRAY(kp_history_step) steps;
    size_t done; /* the steps from here on have been undone */
    uint64_t last_id;
} kp_history;

void kp_free_history(kp_history *history);
void kp_post_history(const kp_history *history, kp_status *status);

/* Adds an empty step, and drops those that were undone. It holds until the history changes. */
kp_history_step *kp_add_step(kp_history *history, const char *label);

/* The step that undoing (KP_BEFORE) or redoing (KP_AFTER) would take, or NULL. */
kp_history_step *kp_next_step(const kp_history *history, kp_side towards);
void kp_drop_step(kp_history *history, kp_history_step *step);

/* A copy of a store that can be compared with it later. It borrows the text, and is in the arena.
 */
kp_store kp_copy_store(const kp_store *store, kp_arena *arena);
uint64_t kp_store_version(const kp_store *store);

/* Gives the step the records that differ. */
void kp_note_records(kp_history_step *step, const kp_store *before, const kp_store *after);
void kp_note_file(kp_history_step *step, kp_file_change change);

/* Puts the step's records and files as they were on that side, and writes the edit. If that would
 * undo or spoil a later change by anyone else, it fails and changes nothing. */
bool kp_restore_step(kp_edit *edit, const kp_history_step *step, kp_side side, kp_diag *diag);
