/* What actions run in: the cache, the threads, and what is known of each source. */
#pragma once

#include "base/progress.h"
#include "packager/cache/cache.h"
#include "packager/cache/traffic.h"
#include "packager/remote/remote.h"
#include "packager/sources/sources.h"

typedef struct kp_runner kp_runner;

/* Its strings are borrowed. */
typedef struct kp_runner_options {
    const char *root;  /* the project's folder */
    const char *cache; /* a folder; NULL to do without */
    uint64_t cache_limit;
    const kp_remote_settings *remote; /* the team's cache; may be NULL */
    bool sends_last;                  /* the team gets nothing until the request has succeeded */
    bool keeps_work;                  /* else the cache is only read */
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
    bool has_traffic;            /* there is a team's cache, and kp_finish_sharing was called */
    kp_traffic traffic;
    kp_arena arena;
} kp_work_log;

kp_runner *kp_open_runner(const kp_sources *sources, const kp_runner_options *options);
void kp_close_runner(kp_runner *runner);

const kp_runner_options *kp_options_of(const kp_runner *runner);
const kp_sources *kp_sources_of(const kp_runner *runner);

/* Opens it on the first call. Thread-safe. */
kp_cache *kp_cache_of(kp_runner *runner);

/* NULL if there is no team's cache. */
kp_remote *kp_remote_of(kp_runner *runner);

/* Waits until the team's cache has been sent all that it is to get. Adds a warning if the server
 * was at fault, which must fail nothing: so keep it apart from the request's own messages. */
void kp_finish_sharing(kp_runner *runner, bool has_succeeded, kp_diag *warning);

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
