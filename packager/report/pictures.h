/* Pictures as a browser shows them. All of this is thread-safe. */
#pragma once

#include "packager/catalog/catalog.h"

/* Whether its type or its name says that keapack can decode it to pixels. */
bool kp_is_picture(const kp_asset *asset);

/* A copy whose longer side is at most `side`. */
kp_image kp_shrink_image(const kp_image *image, uint32_t side);

/* The same, except that a large sheet of small things, which would shrink to speckle, is pictured
 * by its fullest part. */
kp_image kp_thumbnail_of(const kp_image *image, uint32_t side);
