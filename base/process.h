/* This process, its terminal, and the programs that it starts. */
#pragma once

#include "base/diag.h"

#include <stdio.h>

/* Call it first in main. A limit on file size then fails a write instead of ending the process. */
void kp_set_up_process(void);

/* Runs `arguments` (ending in NULL; the first is sought on PATH) with its standard output sent to
 * standard error, and waits. Fails only if it could not start; a signal gives a status of 128+.
 * A request to stop, such as Ctrl-C, is passed on, and ends this process after the program. */
bool kp_run_program(const char *const *arguments, int *status, kp_diag *diag);

/* The absolute path of the running executable, or NULL. */
const char *kp_own_path(kp_arena *arena);

bool kp_change_folder(const char *path, kp_diag *diag);

/* The cores that this process may use. */
unsigned kp_core_count(void);

/* Whether `stream` is a terminal that understands escape sequences. */
bool kp_is_terminal(FILE *stream);

/* Seconds since some fixed moment. */
double kp_seconds(void);
