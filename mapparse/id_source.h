/* The live IDs according to one source: a linker's map or an executable. */
#pragma once

#include "mapparse/advice.h"
#include "mapparse/dialect.h"
#include "mapparse/live_ids.h"
#include "mapparse/map.h"

typedef struct kp_id_source {
    const char *path;
    const kp_dialect *dialect; /* NULL for an executable */
    kp_ids ids;                /* sorted, without canaries */
    bool canaries[KP_CANARY_KINDS];
    bool had_stale_weak;   /* left out of `ids`, but proof that IDs reach the linker */
    uint32_t module;       /* which executable: a universal one has a source for each slice */
    const char *processor; /* of that slice, or NULL */
    uint64_t stamp;        /* 0 for none */
    bool has_mixed_stamps;
    kp_build_traits traits;
} kp_id_source;

typedef KP_ARRAY(kp_id_source) kp_id_sources;

void kp_free_id_sources(kp_id_sources *sources);

/* Appends every ID that any of them has, sorted. */
void kp_unite_ids(const kp_id_sources *sources, kp_ids *all);

/* Both refuse an ID that the project no longer has. If it is weak, they leave it out instead. */
bool kp_read_map_ids(const char *path, kp_map_use use, const kp_id_names *names,
                     kp_id_source *source, kp_diag *diag);

/* Appends a source for each slice. */
bool kp_read_executable_ids(const char *path, uint32_t module, const kp_id_names *names,
                            kp_id_sources *sources, kp_diag *diag);

/* Adds the names to the newest message, sorted, leaving out the end of a long list. */
void kp_detail_symbols(kp_diag *diag, const char *label, kp_strings *symbols);
