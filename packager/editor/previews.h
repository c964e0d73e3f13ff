/* Pictures, sounds and text for the page. They are decoded on the connections' threads. */
#pragma once

#include "packager/editor/preview.h"

/* The sheets that were last decoded, and the thumbnails that have been made. */
typedef struct kp_previews kp_previews;

kp_previews *kp_open_previews(void);
void kp_close_previews(kp_previews *previews);

/* Whether keapack or the browser can draw it. */
bool kp_has_picture(const kp_asset *asset);
