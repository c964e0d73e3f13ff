/* The readers of executable formats, one file each. Each fills in an executable whose file starts
 * with its magic number, and which so far has one slice: the whole file. */
#pragma once

#include "mapparse/executable.h"

bool kp_read_elf(kp_executable *executable, kp_diag *diag);
bool kp_read_pe(kp_executable *executable, kp_diag *diag);
bool kp_read_mach_o(kp_executable *executable, kp_diag *diag);
bool kp_read_universal(kp_executable *executable, kp_diag *diag);
bool kp_read_wasm(kp_executable *executable, kp_diag *diag);

#define KP_OBJECT_FILE "an object file"
#define KP_DEBUG_FILE "a file of debug information"

/* Both return false. */
bool kp_refuse_unlinked(const kp_executable *executable, const char *what, kp_diag *diag);
bool kp_refuse_damaged(const kp_executable *executable, kp_diag *diag);
