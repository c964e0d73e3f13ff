/* Errors and warnings as the page shows them. */
#pragma once

#include "packager/editor/view.h"

/* A list, with the errors first. Without a view, no message leads to an asset. */
json_t *kp_messages_json(const kp_diag *diag, const kp_view *view);
