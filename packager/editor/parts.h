/* What the files of the editor share.
 *
 * The main thread owns the view and the history. Each connection has a thread that hands it tasks,
 * and does the slow decoding itself. A build has a thread and a workspace of its own. */
#pragma once

#include "packager/editor/builder.h"
#include "packager/editor/editor.h"
#include "packager/editor/history.h"
#include "packager/editor/http.h"
#include "packager/editor/previews.h"
#include "packager/editor/queue.h"
#include "packager/editor/status.h"
#include "packager/editor/view.h"

struct kp_editor {
    kp_workspace_options options;
    kp_view view;
    kp_history history;

    /* Any thread may use these. */
    kp_queue queue;
    kp_status status;
    kp_builder builder;
    kp_previews *previews;
    kp_server *server;
};
