/* Draws a page from its images. */
#pragma once

#include "packager/atlas/layout.h"

/* Appends its RGBA8 pixels. Those that no image covers are zero. Thread-safe. */
bool kp_draw_page(const kp_page *page, const kp_plan *plan, kp_buffer *out, kp_diag *diag);
