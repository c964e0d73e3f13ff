/* Turns HTTP requests into exchanges, on a thread for each connection. */
#pragma once

#include "packager/editor/editor.h"

#define KP_PAGE_TYPE "text/html; charset=utf-8"

typedef struct kp_server kp_server;

/* NULL on failure. */
kp_server *kp_start_server(kp_editor *editor, unsigned port, kp_diag *diag);

/* Waits for the requests that are being answered, and frees it. */
void kp_stop_server(kp_server *server);

const char *kp_server_address(const kp_server *server, bool works_once);
