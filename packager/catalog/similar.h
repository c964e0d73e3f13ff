/* Guesses which asset was meant by a name that none has. */
#pragma once

#include "packager/catalog/catalog.h"

/* Zeroed but for the catalog, it is ready. It keeps many guesses from taking quadratic time. */
typedef struct kp_guesser {
    const kp_catalog *catalog;
    kp_table by_leaf, by_stem;
    size_t names_compared;
} kp_guesser;

/* The name of an asset with the same file name, a near spelling or another extension; or NULL. */
const char *kp_similar_name(kp_guesser *guesser, const char *name);
void kp_free_guesser(kp_guesser *guesser);
