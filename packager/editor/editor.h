/* The server behind `keapack edit`. docs/editor_api.md lists what it answers. */
#pragma once

#include "packager/workspace/workspace.h"

typedef struct kp_editor kp_editor;

/* Starts to listen, on any free port if `port` is 0. NULL on failure. A project that has errors is
 * none: the page shows them. */
kp_editor *kp_open_editor(const kp_workspace_options *options, unsigned port, kp_diag *diag);
void kp_close_editor(kp_editor *editor);

const char *kp_editor_address(const kp_editor *editor);

/* An address that leads there only once. It is for a command line, which other users can read. */
const char *kp_editor_first_address(const kp_editor *editor);

/* Answers requests until the page asks it to quit. */
void kp_run_editor(kp_editor *editor);
