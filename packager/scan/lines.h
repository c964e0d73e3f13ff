/* The lines of references whose scanner gave none. */
#pragma once

#include "base/buffer.h"
#include "packager/project/project.h"

/* Searches the scanned file for each name. A reference that is not found keeps line 0. */
void kp_fill_in_lines(const kp_buffer *bytes, kp_reference *references, size_t count);
