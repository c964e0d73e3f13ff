/* The options of an `import` rule or a stored record that say how an asset is built. */
#pragma once

#include "base/diag.h"
#include "packager/formats/image.h"

typedef enum kp_recipe_field {
    KP_GIVES_CUT = 1 << 0,
    KP_GIVES_MARGIN = 1 << 1,
    KP_GIVES_SPACING = 1 << 2,
    KP_GIVES_CROP = 1 << 3,
    KP_GIVES_FRAMES = 1 << 4,
    KP_GIVES_ALIGN = 1 << 5,
    KP_GIVES_PREMULTIPLY = 1 << 6,
    KP_GIVES_COLOR_KEY = 1 << 7,
    KP_GIVES_RANGE = 1 << 8,
    KP_GIVES_LOOP = 1 << 9,
    KP_GIVES_NEXT = 1 << 10,
    KP_GIVES_LOOP_POINTS = 1 << 11,
    KP_GIVES_ANIMATIONS = 1 << 12,
    KP_GIVES_PIVOT = 1 << 13,
} kp_recipe_field;

enum {
    KP_IMAGE_FIELDS = KP_GIVES_ALIGN | KP_GIVES_PREMULTIPLY | KP_GIVES_COLOR_KEY,
    /* A sheet passes the fields of an image on to its pieces. */
    KP_SHEET_FIELDS = KP_IMAGE_FIELDS | KP_GIVES_CUT | KP_GIVES_MARGIN | KP_GIVES_SPACING |
                      KP_GIVES_CROP | KP_GIVES_FRAMES | KP_GIVES_ANIMATIONS | KP_GIVES_PIVOT
};

/* A field that is not given is zero. */
typedef struct kp_recipe {
    unsigned given; /* kp_recipe_field bits */
    kp_place place; /* of the last rule to give any */
    kp_grid grid;   /* cut, margin and spacing */
    bool crop;      /* the grid may leave a strip at the right or the bottom */
    bool premultiply, loop;
    bool loop_points, animations; /* take those that the file has */
    const char *pivot;            /* the slice whose pivot aligns the frames; "" for any */
    kp_color_key color_key;
    const char *frames; /* the atlas's name; "" for the image's own, with .json for its extension */
    float align[2];     /* fractions of the width and the height */
    uint64_t range[2];  /* the first sample frame, and the one after the last or 0 for the end */
    const char *next;   /* the name of the sound that follows */
} kp_recipe;

/* Replaces the fields that `later` gives. `cut` and `frames` replace each other, as do `loop` and
 * `next`. */
void kp_amend_recipe(kp_recipe *recipe, const kp_recipe *later);

/* The name of a given field that means nothing for a KEA_TYPE_, or NULL. */
const char *kp_misplaced_field(const kp_recipe *recipe, uint32_t type);
