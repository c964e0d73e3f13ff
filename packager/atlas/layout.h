/* Which page each image of an atlas lies on, and where. */
#pragma once

#include "packager/atlas/images.h"
#include "packager/cook/cook.h"

typedef KP_ARRAY(kp_atlas_image *) kp_image_list;

typedef struct kp_page {
    const kp_atlas *atlas;
    const char *part;
    uint32_t number; /* within its atlas and part. Numbers may be skipped. */
    uint32_t width, height;
    kp_image_list images; /* one for each place, in the order of the catalog */

    const char *name; /* for the caller to set */

    /* From kp_prepare_pages. */
    kp_cookers cookers;
    const kp_source *source; /* its pixels, or its cookers' output */
    uint32_t payload;        /* an item of the cache */
} kp_page;
typedef KP_ARRAY(kp_page) kp_pages;

/* Appends the pages, whose lists are in the arena, and gives each image its place. Images of two
 * atlases, or of two parts, never share a page. */
void kp_lay_out_pages(kp_pages *pages, kp_atlas_images *images, kp_arena *arena);
