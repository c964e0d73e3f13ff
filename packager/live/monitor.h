/* Keeps a workspace told of what changes on the disk. It waits for the system's events, and polls
 * where there are none. All but kp_wake_monitor are for the workspace's own thread. */
#pragma once

#include "packager/live/interests.h"

typedef struct kp_monitor kp_monitor;

kp_monitor *kp_open_monitor(kp_workspace *workspace, bool always_polls);
void kp_close_monitor(kp_monitor *monitor);

/* Brings the workspace's sources up to date, and follows them and `others` from now on. Call it at
 * the start of each request. It fails as kp_refresh does,
 * and then still follows enough to see the fault mended. */
bool kp_follow_workspace(kp_monitor *monitor, const kp_other_files *others, kp_diag *diag);

/* Waits until something has changed and the writing has paused, and tells the workspace. Returns
 * the kp_interest_kind bits; 0 if it was woken, or if nothing came within `milliseconds`, which is
 * negative for no limit. Call it between requests. */
unsigned kp_wait_for_changes(kp_monitor *monitor, int milliseconds);

/* Ends that wait, or the next. */
void kp_wake_monitor(kp_monitor *monitor);

/* Why it polls, as a clause; NULL if it does not. */
const char *kp_why_polling(const kp_monitor *monitor);
