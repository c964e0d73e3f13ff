/* An animation is a piece of its sheet that is itself a sheet: it lists frames as they are played.
 */
#pragma once

#include "packager/catalog/catalog.h"
#include "packager/formats/aseprite.h"

#define KP_ANIMATION_FOLDER "anim/" /* as in hero.png#anim/walk */

/* Call it when the image's frames are the newest assets. Tags them, and appends the animations. */
bool kp_add_animations(kp_catalog *catalog, uint32_t image, const kp_animations *animations,
                       kp_diag *diag);
