/* Presents an asset of the catalog to its type's functions. All of these are thread-safe. */
#pragma once

#include "packager/catalog/catalog.h"

/* The catalog's files, for an import. */
kp_import_files kp_catalog_files(const kp_catalog *catalog);

/* A place from an import, with the path of the asset in place of its name. */
kp_place kp_place_by_path(const kp_catalog *catalog, kp_place place);

/* It points into the catalog. Its `source_id` holds only within this catalog. */
kp_build_input kp_build_input_of(const kp_catalog *catalog, uint32_t index);

/* kp_build_settings and kp_build on that input. An imported asset is not imported again while the
 * cache has its bytes, and its settings cover the files that it is built from. */
kp_digest kp_asset_settings(const kp_catalog *catalog, uint32_t index);
bool kp_build_asset(kp_build_scratch *scratch, const kp_catalog *catalog, uint32_t index,
                    kp_built *out, kp_diag *diag);

/* The same, from the asset's own source or from its cooker's output. */
bool kp_build_from(const kp_source *source, kp_build_scratch *scratch, const kp_catalog *catalog,
                   uint32_t index, kp_built *out, kp_diag *diag);

/* Appends the `references` of the asset's type, each with a name. Fails if one leads to an asset
 * of the wrong type. */
bool kp_type_references_of(const kp_catalog *catalog, uint32_t index, kp_type_references *out,
                           kp_diag *diag);
