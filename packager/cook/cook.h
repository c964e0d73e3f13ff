/* Builds the bytes of a typed asset from its sources. */
#pragma once

#include "packager/catalog/catalog.h"
#include "runtime/kea_format.h"

/* One thread's. It keeps the last sheet decoded, since its pieces come one after another. Zeroed,
 * it is ready. */
typedef struct kp_kitchen {
    const char *path; /* of `image` */
    kp_image image;
} kp_kitchen;

typedef struct kp_cooked {
    kp_buffer bytes;
    unsigned char info[KEA_INFO_SIZE]; /* all but its check word */
} kp_cooked;

/* Replaces the contents of `out`. The asset's type must be a cooked one. */
bool kp_cook(kp_kitchen *kitchen, const kp_catalog *catalog, uint32_t asset, kp_cooked *out,
             kp_diag *diag);
void kp_free_kitchen(kp_kitchen *kitchen);

/* A digest of all that kp_cook depends on, but for the bytes of files. */
kp_digest kp_cook_settings(const kp_catalog *catalog, uint32_t index);
