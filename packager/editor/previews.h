/* Pictures, sounds and text for the page. They are decoded on the connections' threads. */
#pragma once

#include "packager/catalog/catalog.h"

/* The sheets that were last decoded, and the thumbnails that have been made. */
typedef struct kp_previews kp_previews;

kp_previews *kp_open_previews(void);
void kp_close_previews(kp_previews *previews);

/* Whether keapack or the browser can draw it. */
bool kp_has_picture(const kp_asset *asset);

/* Changes with what the asset looks or sounds like. Never 0. */
uint64_t kp_preview_stamp(const kp_catalog *catalog, uint32_t asset);

/* All that decoding an asset takes. It points into no catalog, and must not be moved. */
typedef struct kp_preview {
    kp_build_input input;
    kp_source source;
    uint64_t stamp;
} kp_preview;

/* It is in the arena. That of an animation is of its first frame. */
kp_preview *kp_preview_of(const kp_catalog *catalog, uint32_t asset, kp_arena *arena);

/* Its samples and typed information. With `is_whole`, the options are ignored. */
bool kp_build_sound(const kp_preview *preview, bool is_whole, kp_built *out, kp_diag *diag);
