/* What keapack knows about each type of asset. The rows are listed in type.c. */
#pragma once

#include "base/hash.h"
#include "packager/formats/atlas.h"
#include "packager/formats/import.h"
#include "packager/types/recipe.h"
#include "runtime/kea.h"
#include "runtime/kea_format.h"

typedef struct kp_asset_type kp_asset_type;

/* One asset, as its type's functions see it. Everything is borrowed. */
typedef struct kp_build_input {
    const kp_asset_type *type;
    const char *name;
    const char *path; /* of its source file, for messages */
    kp_recipe recipe; /* for a piece, its own options on top of its sheet's */

    /* For a piece: where it lies in its sheet. Otherwise NULL. */
    const kp_frame *frame;

    /* For a sheet: how it is cut, and the rule or file that says so. */
    kp_grid grid;
    uint32_t columns;
    kp_guids pieces;
    kp_place cut_place;

    /* The asset whose file it is built from: itself, or a piece's sheet. A type without `import`
     * calls only `files.read`, only for this name, and only if it needs the bytes. */
    const char *source;
    uint64_t source_id; /* equal numbers promise equal bytes to one scratch; 0 promises nothing */
    kp_import_files files;
    kp_import_memo *memo; /* may be NULL */

    /* Where `files` gives a cooker's output, this gives its source. Otherwise it is zero. */
    kp_import_files uncooked;
} kp_build_input;

/* Each thread has one. It keeps the last image decoded, because the pieces of a sheet are built
 * one after another. A zeroed one is ready. */
typedef struct kp_build_scratch {
    uint64_t source_id; /* of `image` */
    kp_image image;
} kp_build_scratch;

typedef struct kp_built {
    kp_buffer bytes;
    unsigned char info[KEA_INFO_SIZE]; /* all but its check word */
} kp_built;

/* For an image type. It borrows the bytes. */
static inline kp_image kp_built_image(const kp_built *built)
{
    return (kp_image){kea_load32(built->info + KEA_INFO_WIDTH),
                      kea_load32(built->info + KEA_INFO_HEIGHT),
                      (unsigned char *)built->bytes.data};
}

/* An asset that another needs because of its type and options. */
typedef struct kp_type_reference {
    const char *name; /* as written, from the asset folder; NULL for a piece */
    uint64_t guid;
    kp_place place;
    uint32_t type;    /* the KEA_TYPE_ that it must have, or 0 for any */
    const char *verb; /* with `type`, for the error: "'A' VERB 'B', which is no TYPE" */
} kp_type_reference;
typedef KP_ARRAY(kp_type_reference) kp_type_references;

/* Any function may be NULL. All are thread-safe. */
struct kp_asset_type {
    uint32_t number;     /* a KEA_TYPE_ */
    const char *name;    /* as kea_type_name gives it */
    bool is_importable;  /* `import` and records may name it */
    bool is_image;       /* it is built into RGBA8 pixels */
    bool has_info;       /* it has typed information in a pack */
    unsigned fields;     /* the kp_recipe_field bits that it takes */
    uint32_t piece_type; /* of the pieces that it is cut into; 0 if it is no sheet */

    /* The shared libraries that shape its bytes, as kp_program_identity takes them. Never NULL. */
    const char *const *libraries;

    /* Adds all that `build` depends on, except the bytes of files. Call kp_build_settings. */
    void (*settings)(const kp_build_input *input, kp_digest *digest);

    /* Fills `out`, which starts empty. NULL if the source ships byte for byte. Call kp_build. */
    bool (*build)(const kp_build_input *input, kp_build_scratch *scratch, kp_built *out,
                  kp_diag *diag);

    /* For a type that is built from several files. It gives the same bytes as `build`, along with
     * the cuts, needs and sources. */
    kp_importer *import;
    kp_importer *import_collection; /* for each that `import` lists */

    /* Appends the references that can be told without reading a file. */
    void (*references)(const kp_build_input *input, kp_type_references *out);

    /* Whether a stored asset agrees with its typed information and its footer. */
    bool (*verify)(const kea_pack *pack, const kea_asset *asset);
};

/* Every type, in the order that messages list them, and then NULL. */
extern const kp_asset_type *const kp_asset_types[];

/* Never NULL. An unknown number or name gives a row with the number 0, no name and no functions. */
const kp_asset_type *kp_type_of(uint32_t number);
const kp_asset_type *kp_type_named(const char *name);

/* One more than the highest number. */
uint32_t kp_type_limit(void);

static inline bool kp_is_sheet_type(uint32_t type)
{
    return kp_type_of(type)->piece_type != 0;
}

/* Whether assets of the type are built from their source, rather than shipped byte for byte. */
static inline bool kp_is_cooked_type(uint32_t type)
{
    return kp_type_of(type)->build != NULL;
}

/* Whether the type is one that a file's first bytes give it when no rule does. */
static inline bool kp_is_plain_type(uint32_t type)
{
    return type && !kp_is_cooked_type(type);
}

/* The type of the pieces that are cut from an image. A map cuts tiles from any image. */
uint32_t kp_piece_type(uint32_t image_type);

/* A digest of all that kp_build depends on, except the bytes of files and the libraries. */
kp_digest kp_build_settings(const kp_build_input *input);

/* Replaces the contents of `out`. The type must have a `build`. */
bool kp_build(const kp_build_input *input, kp_build_scratch *scratch, kp_built *out, kp_diag *diag);
void kp_free_build_scratch(kp_build_scratch *scratch);

/* For a type's `build`: appends the bytes of the source file. */
static inline bool kp_read_input(const kp_build_input *input, kp_buffer *out, kp_diag *diag)
{
    return input->files.read(input->files.context, input->source, out, diag);
}

#define KP_NO_LIBRARIES ((const char *const[]){NULL})
