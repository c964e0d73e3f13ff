/* The one mechanism for cached work. An action is a function of one source file, of its settings,
 * and of the answers to the questions that it asks while it runs. Its result is kept by a digest
 * of the first two, and is fresh while those questions get the same answers. */
#pragma once

#include "packager/action/runner.h"

typedef struct kp_action {
    const kp_source *source;
    const char *name; /* of its asset: `source->name` itself, unless that is a piece */
    kp_digest tools;  /* kp_tools_digest of just the libraries that it uses */
    kp_digest settings;
    uint8_t variant;    /* a setting that SKUs differ in: the codec and its level */
    uint32_t slot;      /* tells apart the actions of one kind that an asset has at a time */
    uint64_t cost;      /* roughly, in bytes to be worked through */
    const char *reason; /* for --explain when the settings have changed */
    bool is_unlisted;   /* in --explain, whatever its batch says */
    bool streams;       /* runs alone, with all threads, and hands its blob to kp_stream_blob */
    /* It costs more than a fetch, so its result goes through the team's cache. It must ask no
     * questions, and its key must not depend on the checkout. */
    bool is_shared;
} kp_action;

/* An action from this cost on is slow. It starts early, so that the other threads have work until
 * it ends, and no other action waits behind it. */
enum { KP_SLOW_COST = 1 << 20 };

#define KP_LOST_FROM_CACHE "the cache had lost it, to pruning or to damage"
#define KP_NEW_OPTIONS "its type, cut or options have changed"

typedef struct kp_question {
    uint8_t kind; /* the batch's own numbering */
    const char *about, *from;
} kp_question;

typedef struct kp_answer {
    kp_question question;
    kp_digest digest;
} kp_answer;

typedef enum kp_outcome {
    KP_NOT_RUN,
    KP_SUCCEEDED,
    KP_FAILED,      /* with an error */
    KP_STOPPED,     /* with an error, and no further action of the batch starts */
    KP_NEEDS_ORDER, /* it depends on the actions before it; no further one starts */
} kp_outcome;

/* One run of an action. */
typedef struct kp_call {
    kp_runner *runner;
    void *context; /* the batch's */
    size_t number;
    const kp_action *action;
    unsigned worker; /* below the runner's jobs; no other call has it meanwhile */
    bool is_in_order;

    /* The result, for the action to append to. The cache keeps notes in memory, and blobs on disk.
     * A failed action may leave a note too. */
    kp_buffer note, blob;
    const char *reason; /* for --explain, if the action knows best why it had to run */
    kp_arena arena;     /* for that */

    kp_buffer answers, bytes;
    const kp_source *bytes_of;
} kp_call;

/* A shared action that neither cache has a result for. */
typedef struct kp_missing {
    size_t number;
    kp_digest key;
} kp_missing;

typedef struct kp_batch {
    const char *kind; /* goes into every key */
    kp_work work;
    const char *activity;  /* for the progress line; may be NULL */
    bool reads_start_only; /* so results go by the source's stamp, and not by all its bytes */
    bool stops_at_failure; /* actions after the first that fails need not run */
    bool always_runs;      /* no result is recalled */
    bool never_waits;      /* it stops if another process has begun one of its actions */
    const char *in_order;  /* if set, why all must run, one by one and in order */
    size_t count;
    void *context;
    size_t shared_note_size; /* a result from the team's cache must have a note this long */

    /* These run on any thread. `describe` returns false where there is nothing to do. */
    bool (*describe)(void *context, size_t number, kp_action *action);
    kp_outcome (*run)(kp_call *call, kp_diag *diag);
    /* Today's answer. May be NULL where actions ask nothing. */
    kp_digest (*answer)(void *context, size_t number, kp_question question);

    /* May be NULL. It has the missing actions run elsewhere, with kp_publish_result. It is called
     * at most once, on the caller's thread, with at least one action and no key twice. Then the
     * team's cache is asked again, and the rest run here. False, with an error, stops the batch. */
    bool (*delegate)(void *context, const kp_missing *missing, size_t count, kp_diag *diag);
} kp_batch;

/* Zeroed, it is empty. */
typedef struct kp_results {
    kp_cache *cache;
    uint32_t *items; /* by number; KP_NONE where there is no result */
    bool needs_order;
    kp_table remark_by_number; /* for those that failed or gave a warning */
    KP_ARRAY(struct kp_remark) remarks;
} kp_results;

/* It points into the cache, and so lasts until the end of the request. */
typedef struct kp_result {
    kp_outcome outcome;
    const kp_diag *messages; /* may be NULL */
    const unsigned char *note;
    size_t note_size;
    uint64_t blob_size;
    const char *answers, *answers_end;
} kp_result;

/* Recalls or runs every action. One that fails or warns is run every time, so that it says so.
 * Returns false, with an error, only if the batch was stopped or cancelled or the cache cannot be
 * written. `results` must be freed whatever happens. */
bool kp_run_actions(kp_runner *runner, const kp_batch *batch, kp_results *results, kp_diag *diag);
void kp_free_results(kp_results *results);

kp_result kp_result_of(const kp_results *results, size_t number);
kp_result kp_result_in(const kp_cache *cache, uint32_t item);

/* Adds the result's messages to `diag`, and returns whether it succeeded. */
bool kp_report_result(const kp_result *result, kp_diag *diag);

/* Takes the next of the result's answers. False after the last. */
bool kp_next_answer(kp_result *result, kp_answer *answer);

/* Names a result beyond the end of the request. */
typedef struct kp_result_id {
    kp_digest key, answers;
} kp_result_id;

kp_result_id kp_identify_result(kp_runner *runner, const kp_batch *batch, const kp_results *results,
                                size_t number);

/* Appends its blob. False if the cache no longer has it. Thread-safe. */
bool kp_read_result_blob(kp_runner *runner, kp_result_id id, kp_buffer *out);

/* For the action's own use. */

/* The whole of its source, or NULL with an error. */
const kp_buffer *kp_source_bytes(kp_call *call, kp_diag *diag);

void kp_note_answer(kp_call *call, kp_question question, kp_digest digest);
bool kp_stream_blob(kp_call *call, const void *bytes, size_t size, kp_diag *diag);
