/* What actions run in: the cache, the threads, and what is known of each source. */
#pragma once

#include "base/progress.h"
#include "packager/cache/cache.h"
#include "packager/sources/sources.h"

typedef struct kp_runner kp_runner;

/* Its strings are borrowed. */
typedef struct kp_runner_options {
    const char *root;  /* the project's folder */
    const char *cache; /* a folder; NULL to do without */
    uint64_t cache_limit;
    bool keeps_work;    /* else the cache is only read */
    bool stays_open;    /* for many requests, so it lets go of results that edits have outdated */
    bool explains;      /* it lists the work that it does */
    bool never_cooks;   /* it fails where it would run a cooker, or wait for one */
    bool notes_origins; /* catalogs remember what gave each tag and option */
    unsigned jobs;      /* 0 for 1 */
    kp_progress progress;
    void (*before_waiting)(void); /* for another process; may be NULL */
} kp_runner_options;

/* The kinds of work that --explain lists. */
typedef enum kp_work { KP_SCANNING, KP_COOKING, KP_WORK_KINDS, KP_UNLISTED } kp_work;

typedef struct kp_work_done {
    const char *name;
    kp_work work;
    const char *reason;
} kp_work_done;

/* The work that the cache could not spare. */
typedef struct kp_work_log {
    size_t counts[KP_WORK_KINDS];
    KP_ARRAY(kp_work_done) list; /* only if the runner explains */
    kp_arena arena;
} kp_work_log;

kp_runner *kp_open_runner(const kp_sources *sources, const kp_runner_options *options);
void kp_close_runner(kp_runner *runner);

const kp_runner_options *kp_options_of(const kp_runner *runner);
const kp_sources *kp_sources_of(const kp_runner *runner);

/* Opens it on the first call. Thread-safe. */
kp_cache *kp_cache_of(kp_runner *runner);

/* Since the last request ended. */
const kp_work_log *kp_work_of(const kp_runner *runner);

/* Makes the work so far outlast a kill. */
bool kp_save_work(kp_runner *runner, kp_diag *diag);

/* Saves what has been learnt, and prunes the cache. Items of the cache are void afterwards. A
 * failure here only costs a later run time, so it is not reported. */
void kp_end_request(kp_runner *runner);

/* Differs between any two builds of keapack, or of one of `libraries`: see kp_program_identity. */
kp_digest kp_tools_digest(const char *const *libraries);

/* The same for every library that can shape a pack. */
kp_digest kp_all_tools_digest(void);
