/* The import of an asset that is built from several files, such as a Tiled map. */
#pragma once

#include "base/buffer.h"
#include "packager/formats/image.h"
#include "packager/formats/import_memo.h"

/* How an import reaches files. Names are assets' names, in the letter case that a file wrote. The
 * result depends only on what `path_of` finds and on the bytes of the files given to `uses`. */
typedef struct kp_import_files {
    const void *context;
    /* The path of the asset's source, for messages; NULL if there is no such asset. */
    const char *(*path_of)(const void *context, const char *name);
    /* Appends the bytes of one that exists. It is not called for a file that the memo holds. */
    bool (*read)(const void *context, const char *name, kp_buffer *out, kp_diag *diag);
    /* Called before a file's bytes are relied on, whether or not they are then read. A name may
     * come more than once. May be NULL. */
    void (*uses)(const void *context, const char *name);
} kp_import_files;

/* How an image is divided. Its pieces are assets, named by the image, `#` and:
 * for a grid, the cell's number; for a region, `label`. */
typedef struct kp_import_cut {
    const char *image; /* the name of an asset that exists */
    kp_place place;    /* where the tileset or layer says so */
    kp_color_key color_key;
    kp_grid grid; /* all zero for a region */
    /* "whole" or "X,Y,WxH", then ",rrggbb" for a colour key: equal regions have equal labels.
     * NULL for a grid. */
    const char *label;
    uint32_t x, y, width, height; /* of the region; all zero for the whole image */
    uint32_t columns; /* that the grid's tiles were numbered by; 0 if unknown, or none is used */
} kp_import_cut;

/* An asset, and the first place that names it. */
typedef struct kp_import_need {
    const char *name; /* from the asset folder */
    kp_place place;
} kp_import_need;
typedef KP_ARRAY(kp_import_need) kp_import_needs;

/* The file of every place here is an asset's name, not a path, so it suits any checkout. */
typedef struct kp_import {
    /* Of all its tilesets and image layers, used or not, but for those in `collections`. */
    KP_ARRAY(kp_import_cut) cuts;
    /* True after a success, and after a failure that hid no cut. */
    bool has_all_cuts;
    /* Tileset files with an image for each tile. Many maps share one, so its cuts and images are
     * an import of its own. */
    kp_import_needs collections;
    /* The pieces that it uses and the files that its properties name, each once. A name may be
     * missing, or start with "../". A missing image stands for its pieces. Empty after a failure.
     */
    kp_import_needs needs;
    /* What it is built from, each once: itself, then its tilesets, templates and images. All
     * exist. After a failure, those that were reached. */
    kp_import_needs sources;
    kp_buffer bytes; /* of the built asset; empty after a failure */
    kp_arena arena;  /* holds the strings above */
} kp_import;

/* Imports the asset `name`, which must exist. `memo` may be NULL. `out` starts zeroed, and must be
 * freed whatever happens. Thread-safe. */
typedef bool kp_importer(const kp_import_files *files, kp_import_memo *memo, const char *name,
                         kp_import *out, kp_diag *diag);
void kp_free_import(kp_import *import);

/* Appends everything but `bytes`. */
void kp_write_import(kp_buffer *out, const kp_import *import);

/* False unless these are exactly the bytes of one import. `out` starts zeroed, keeps no pointer
 * into them, and must be freed whatever happens. */
bool kp_read_import(const void *bytes, size_t size, kp_import *out);
