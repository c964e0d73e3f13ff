/* Builds an sswm, a world map that a game reads in place, from a Tiled map. */
#pragma once

#include "base/buffer.h"
#include "packager/formats/image.h"

/* How the builder reaches the map's tilesets and templates. Names are assets' names. */
typedef struct kp_world_files {
    const void *context;
    /* The path of the asset's source, for messages; NULL if there is no such asset. */
    const char *(*path_of)(const void *context, const char *name);
    /* Appends the bytes of one that exists. */
    bool (*read)(const void *context, const char *name, kp_buffer *out, kp_diag *diag);
} kp_world_files;

/* How a map divides an image. Its pieces are assets, named by the image, `#` and:
 * for a grid, the cell's number; for a region, `label`. */
typedef struct kp_world_cut {
    const char *image; /* the name of an asset that exists */
    kp_place place;    /* where the tileset or layer says so */
    kp_color_key color_key;
    kp_grid grid; /* all zero for a region */
    /* "whole" or "X,Y,WxH", then ",rrggbb" for a colour key: equal regions have equal labels. */
    const char *label;
    uint32_t x, y, width, height; /* of the region; all zero for the whole image */
} kp_world_cut;

/* A piece that the map uses, or a file that one of its properties names. */
typedef struct kp_world_need {
    const char *name; /* from the asset folder; it may be missing, or start with "../" */
    kp_place place;   /* always with a file */
} kp_world_need;

typedef struct kp_world {
    KP_ARRAY(kp_world_cut) cuts;   /* of all its tilesets and image layers, used or not */
    KP_ARRAY(kp_world_need) needs; /* each name once; a missing image stands for its pieces */
    kp_buffer bytes;               /* the sswm */
    kp_arena arena;                /* holds the strings above */
} kp_world;

/* With `only_cuts` it may leave out the rest, and pass over faults in the cells. `out` starts
 * zeroed, and must be freed whatever happens. Thread-safe. */
bool kp_build_world(const kp_world_files *files, const char *name, bool only_cuts, kp_world *out,
                    kp_diag *diag);
void kp_free_world(kp_world *world);
