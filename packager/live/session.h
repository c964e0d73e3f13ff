/* Keeps one SKU's pack, and so a game that runs on it, up to date with a monitored workspace. */
#pragma once

#include "packager/live/monitor.h"
#include "packager/workspace/pack.h"

typedef struct kp_session kp_session;

/* For a SKU with code and no link in the request, it compiles and links as `build` does; the
 * project must then be the current folder. The request's strings are borrowed. */
kp_session *kp_open_session(kp_workspace *workspace, kp_monitor *monitor,
                            const kp_pack_request *request);
void kp_close_session(kp_session *session);

/* One whole request but for its end. `changes` is from kp_wait_for_changes, and 0 at first. Returns
 * what kp_publish does. */
json_t *kp_update_session(kp_session *session, unsigned changes, kp_diag *diag);
