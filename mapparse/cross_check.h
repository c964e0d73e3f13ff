/* What each map and executable says is live, and whether they agree. */
#pragma once

#include "mapparse/advice.h"
#include "mapparse/dialect.h"
#include "mapparse/live_ids.h"

typedef struct kp_testimony {
    const char *path;
    const kp_dialect *dialect; /* NULL for an executable */
    kp_ids ids;                /* sorted, without canaries */
    bool canaries[KP_CANARY_KINDS];
    bool had_stale_weak;   /* left out of `ids`, but proof that IDs reach the linker */
    uint32_t module;       /* which executable: a universal one testifies once for each slice */
    const char *processor; /* of that slice, or NULL */
    kp_clues clues;
} kp_testimony;

typedef KP_ARRAY(kp_testimony) kp_testimonies;

void kp_free_testimonies(kp_testimonies *testimonies);

/* Appends every ID that any of them has, sorted. */
void kp_unite_testimonies(const kp_testimonies *testimonies, kp_ids *all);

bool kp_same_ids(const kp_ids *a, const kp_ids *b);

/* Fails unless the maps and the executables have the same IDs, allowing for executables that came
 * without a map. Of `names` it uses only symbol_of. */
bool kp_check_agreement(const kp_testimonies *maps, const kp_testimonies *executables,
                        const kp_id_names *names, kp_diag *diag);

/* Adds the names to the newest message, sorted, leaving out the end of a long list. */
void kp_detail_symbols(kp_diag *diag, const char *label, kp_strings *symbols);
