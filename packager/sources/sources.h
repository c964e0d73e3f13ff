/* The files of a project's asset folders, kept up to date while they change. */
#pragma once

#include "base/files.h"
#include "base/table.h"
#include "packager/project/project.h"

enum { KP_MOST_ASSETS = 16000000, KP_LONGEST_NAME = 1024 };

/* Bytes that were made, and lie in no folder: a cooker's output, say. */
typedef struct kp_product {
    kp_digest content; /* as kp_content_digest gives it */
    /* Appends them all. Thread-safe. */
    bool (*read)(const struct kp_product *product, kp_buffer *out, kp_diag *diag);
} kp_product;

typedef struct kp_source {
    const char *name; /* its asset's; NULL while the handle is free */
    const char *path;
    uint64_t guid;
    kp_stamp stamp;
    uint32_t handle;  /* its place in kp_sources.files, for as long as the file exists */
    uint32_t version; /* rises when the stamp changes, and is never used again for this handle */
    uint32_t first_version;
    bool is_settled; /* any later write must change the stamp */

    /* NULL for a file. Otherwise the stamp has only a size, and the path, the handle and the
     * versions are those of the file that it was made from. */
    const kp_product *product;
} kp_source;

/* Zeroed, it is empty. */
typedef struct kp_sources {
    KP_ARRAY(kp_source) files;
    size_t count;        /* of those that are in use */
    kp_strings dangling; /* names of links that lead nowhere, sorted */
    kp_strings folders;  /* paths of all that were listed, sorted */

    /* What has changed. Whoever acts on these clears them. */
    bool has_new_names; /* names have come or gone, and pointers into this struct are void */
    kp_indices edited;  /* handles; may repeat */

    uint32_t last_version;
    kp_indices free_handles;
    kp_table by_path, by_inode; /* made by the first update, since most runs have none */
    size_t unused_names;        /* in `names` */
    kp_arena names, folder_names;
} kp_sources;

/* What the asset folders are listed by. */
typedef struct kp_listing_options {
    const kp_project *project;
    const char *cache; /* a folder to pass over, beside the project's own files; may be NULL */
    unsigned jobs;
} kp_listing_options;

/* Looks at every file. Those that were listed before keep their handles. */
bool kp_list_sources(kp_sources *sources, const kp_listing_options *listing, kp_diag *diag);

/* Takes in a change to one absolute and tidy path, if that is at most an edit of a listed file.
 * False means that the folders must be listed again. */
bool kp_update_source(kp_sources *sources, const kp_listing_options *listing, const char *path);

/* Call it after the last such update, and before reading the files. */
void kp_settle_edits(kp_sources *sources);

/* Gives a source the name that it would have at `path`, or drops it if it would be no asset there.
 * It is still read from its old path, so these sources must not be updated afterwards. */
void kp_preview_rename(kp_sources *sources, const kp_project *project, kp_source *source,
                       const char *name, const char *path);

void kp_free_sources(kp_sources *sources);

/* A digest that changes with any file. False if one is too recent for that. */
bool kp_digest_sources(const kp_sources *sources, kp_digest *digest);

/* Appends the whole file, provided that it still has its stamp and is no stand-in. */
bool kp_read_source(const kp_source *source, kp_buffer *out, kp_diag *diag);

/* For several ranges of one source. */
typedef struct kp_source_reader {
    const kp_source *source;
    kp_input input;
    kp_buffer product;
} kp_source_reader;

/* It must be closed whatever happens. */
bool kp_open_source(kp_source_reader *reader, const kp_source *source, kp_diag *diag);
bool kp_read_range(const kp_source_reader *reader, uint64_t offset, void *bytes, size_t size,
                   kp_diag *diag);

/* Returns `ok`, unless the file no longer has its stamp. */
bool kp_close_source(kp_source_reader *reader, bool ok, kp_diag *diag);

/* Reads exactly that range, on the same condition. */
bool kp_read_source_at(const kp_source *source, uint64_t offset, void *bytes, size_t size,
                       kp_diag *diag);
