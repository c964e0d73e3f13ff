/* Imports each asset that is built from several files, such as a map, once. The catalog keeps what
 * it needs and how it cuts images; the cache keeps its bytes. */
#pragma once

#include "packager/catalog/catalog.h"

/* Fills catalog->imports. One that fails stops only the SKUs that ship it. */
bool kp_import_assets(kp_catalog *catalog, kp_diag *diag);

/* Imports those of catalog->imports again. False if one now cuts its images in another way. */
bool kp_import_again(kp_catalog *catalog, const kp_indices *numbers);

void kp_free_imported(kp_imported *imported);

/* NULL unless the asset's type has an `import`. */
const kp_imported *kp_import_of(const kp_catalog *catalog, uint32_t asset);

/* The place in catalog->imports of one of an import's `collections`. */
uint32_t kp_find_collection(const kp_catalog *catalog, const kp_import_need *collection);
