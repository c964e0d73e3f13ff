/* The actions by which the catalog learns from files' bytes. The catalog keeps a list of those
 * that it ran, so that after an edit it can tell whether it still holds. */
#pragma once

#include "packager/action/action.h"
#include "packager/catalog/catalog.h"
#include "packager/formats/aseprite.h"

/* Runs readings of one kind, and sets the `value` of each. `results` must be freed. */
bool kp_run_readings(const kp_catalog *catalog, kp_reading *readings, size_t count, bool in_order,
                     kp_results *results, kp_diag *diag);

/* The same, and enters them in the catalog. */
bool kp_take_readings(kp_catalog *catalog, kp_readings *readings, kp_results *results,
                      kp_diag *diag);

/* For the two files below: the part of a batch that is the same for every kind. */
typedef struct kp_reading_batch {
    const kp_catalog *catalog;
    const kp_reading *readings;
    kp_digest tools;
    kp_import_memo *memo;
} kp_reading_batch;

static inline const kp_source *kp_source_read(const kp_catalog *catalog, const kp_reading *reading)
{
    return &catalog->sources->files.items[reading->source];
}

/* The results of the kinds. They point into the result and the arena. */
kp_tag_list kp_tags_read(const kp_result *result, kp_arena *arena);
kp_image kp_size_read(const kp_result *result);
kp_named_frames kp_frames_read(const kp_result *result, kp_arena *arena, kp_image *stated,
                               kp_animations *animations);

/* Reads no more of the file than it must. Not cached. */
bool kp_measure_source(const kp_source *source, kp_image *size, kp_diag *diag);
