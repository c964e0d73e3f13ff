/* A project that stays open. It makes each stage when that is first asked for, keeps it, and after
 * a change makes again only what the change can affect. It never prints, and one thread uses it at
 * a time.
 *
 * A request is a few calls and then kp_end_workspace_request. A failed or cancelled request leaves
 * the workspace ready for the next. Each stage gives its warnings once in every request. */
#pragma once

#include "packager/ids/symbols.h"
#include "packager/plan/replay.h"
#include "packager/store/store.h"

/* Its strings are borrowed for as long as the workspace is open. */
typedef struct kp_workspace_options {
    kp_location location;
    kp_strings vars; /* NAME=VALUE */
    /* `root` is ignored. A NULL `cache` means the one in the state folder. */
    kp_runner_options running;
    bool cooks_twice;             /* every cooker must give the same result a second time */
    struct kp_delegate *delegate; /* runs cookers elsewhere; may be NULL */
    bool is_quiet; /* the stages up to the symbols keep their warnings to themselves */
} kp_workspace_options;

/* Each needs those before it. */
typedef enum kp_stage {
    KP_STAGE_LUA,
    KP_STAGE_RECORDS,
    KP_STAGE_SOURCES,
    KP_STAGE_CATALOG,
    KP_STAGE_SYMBOLS,
    KP_STAGE_COUNT
} kp_stage;

typedef struct kp_stage_state {
    bool is_made, is_told;
    kp_diag warnings;
    kp_digest seal; /* of the files that Lua or the records came from; zero if too recent */
} kp_stage_state;

/* Clients read the fields of the stages that kp_refresh has made. Those hold until the next
 * kp_note_changes. A workspace must not be moved. */
typedef struct kp_workspace {
    kp_workspace_options options;
    kp_project *loaded; /* without the records */
    kp_store store;
    kp_project *project;
    kp_sources sources;
    kp_catalog catalog;
    kp_symbols symbols;
    kp_runner *runner;
    kp_toolbox toolbox; /* with `project` */

    kp_stage_state stages[KP_STAGE_COUNT];
    struct kp_kept_plan *plans; /* by SKU, once one is asked for */
    uint64_t plans_made;
    kp_arena arena;
} kp_workspace;

/* Reads nothing yet. */
void kp_open_workspace(kp_workspace *workspace, const kp_workspace_options *options);
void kp_close_workspace(kp_workspace *workspace);

/* Says which files or folders have been written, made, moved or removed, by the paths that the
 * project reaches them through. NULL means that anything may have. Call it between requests. */
void kp_note_changes(kp_workspace *workspace, const kp_strings *paths);

/* The same as naming the asset folders: files may have come, gone or changed anywhere in them. */
void kp_note_new_listing(kp_workspace *workspace);

/* Brings the stages up to `last` up to date. */
bool kp_refresh(kp_workspace *workspace, kp_stage last, kp_diag *diag);

/* Saves the request's work, and prunes the cache. */
void kp_end_workspace_request(kp_workspace *workspace);

/* NULL on failure. */
const kp_symbols *kp_workspace_symbols(kp_workspace *workspace, kp_diag *diag);

/* For replaying its SKUs. It needs the catalog. */
kp_replayer kp_workspace_replayer(kp_workspace *workspace);

/* What the SKU ships with this link, which is NULL for a SKU without code. The plan may have gaps
 * that kp_check_plan refuses. It holds until the next change or plan. NULL on failure. */
const kp_plan *kp_workspace_plan(kp_workspace *workspace, const char *name, const kp_link *link,
                                 kp_diag *diag);

/* The same on top of these packs, whose assets an add-on may refer to. */
const kp_plan *kp_workspace_plan_over(kp_workspace *workspace, const char *name,
                                      const kp_link *link, const kp_strings *bases, kp_diag *diag);
