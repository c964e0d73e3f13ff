/* An asset's source and options, copied so that another thread can decode it. */
#pragma once

#include "packager/editor/editor.h"

/* Changes with what the asset looks or sounds like. Never 0. */
uint64_t kp_preview_stamp(const kp_catalog *catalog, uint32_t asset);

/* All that decoding an asset takes. It points into no catalog, and must not be moved. */
typedef struct kp_preview {
    kp_build_input input;
    kp_source source;
    uint64_t stamp;
} kp_preview;

/* It is in the arena. That of an animation is of its first frame. */
kp_preview *kp_preview_of(kp_editor *editor, uint32_t asset, kp_arena *arena);

/* Its samples and typed information. With `is_whole`, the options are ignored. */
bool kp_build_sound(const kp_preview *preview, bool is_whole, kp_built *out, kp_diag *diag);
