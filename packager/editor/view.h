/* The project as the page sees it, which follows the disk. It is for the main thread alone. */
#pragma once

#include "packager/editor/references.h"
#include "packager/editor/rows.h"
#include "packager/editor/skus.h"
#include "packager/editor/status.h"
#include "packager/live/monitor.h"

/* It must not be moved. */
typedef struct kp_view {
    kp_workspace workspace;
    kp_monitor *monitor;
    kp_status *status;

    /* The workspace's, or else `partial`. That has as much as could be made in spite of errors. */
    kp_catalog *catalog;
    kp_catalog partial;
    kp_rows rows;
    uint64_t plans; /* rises when what ships may have changed */

    /* Made when they are first asked for. */
    kp_sku_views skus;
    kp_reference_index references;
} kp_view;

void kp_open_view(kp_view *view, const kp_workspace_options *options, kp_status *status);
void kp_close_view(kp_view *view);

/* Call it whenever the workspace has been told of a change. It posts the new status. */
void kp_refresh_view(kp_view *view);

/* The same after the editor's own edit, whose events may not have come yet. */
void kp_refresh_after_edit(kp_view *view, bool has_moved_files);

/* After a build. */
void kp_forget_plans(kp_view *view);

static inline bool kp_is_view_broken(const kp_view *view)
{
    return view->catalog == &view->partial;
}
