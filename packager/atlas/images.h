/* The images of a SKU that its atlases take, and what laying them out needs to know of each. */
#pragma once

#include "packager/plan/plan.h"

typedef struct kp_atlas_image {
    uint32_t asset;
    const kp_atlas *atlas;

    /* From kp_measure_images. */
    unsigned char info[KEA_INFO_SIZE]; /* as kp_built has it */
    uint32_t left, top, width, height; /* what is left of it after trimming */
    kp_digest pixels;                  /* of those, as kp_digest_content gives it */

    /* For the caller to set before the layout. */
    const char *part; /* NULL in the main pack */
    bool is_in_base;  /* so it needs no place */

    /* From kp_lay_out_pages. */
    uint32_t page, x, y;
} kp_atlas_image;
typedef KP_ARRAY(kp_atlas_image) kp_atlas_images;

/* The place in the project of the atlas that selects the asset, or KP_NONE. */
uint32_t kp_atlas_of(const kp_plan *plan, uint32_t asset, kp_diag *diag);

/* Appends those that ship, in the order of the catalog. */
bool kp_select_images(kp_atlas_images *images, const kp_plan *plan, kp_diag *diag);

/* Decodes only those that the cache does not know. Fails if one cannot go on its atlas's pages. */
bool kp_measure_images(kp_atlas_images *images, const kp_plan *plan, kp_diag *diag);

static inline bool kp_is_premultiplied(const kp_atlas_image *image)
{
    return kea_load32(image->info + KEA_INFO_FLAGS) & KEA_INFO_PREMULTIPLIED;
}
