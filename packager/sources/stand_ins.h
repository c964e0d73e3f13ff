/* Files that are not what their names say, told by their first bytes. */
#pragma once

#include "base/diag.h"

/* How much of a file's start the checks need. */
enum { KP_TELLING_START = 4096 };

/* Fails if version control has left a pointer or a link's text in place of the file. */
bool kp_check_not_stand_in(const char *path, const char *start, size_t size, kp_diag *diag);

/* Fails if keapack wrote the file, which may then hold or name the assets of any SKU. */
bool kp_check_not_output(const char *path, const char *start, size_t size, kp_diag *diag);

/* Whether the extension is that of a well-known binary format. */
bool kp_has_media_extension(const char *name);
