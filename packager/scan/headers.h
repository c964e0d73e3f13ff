/* Tells which shader headers include the same files whoever includes them. A shader need not read
 * below such a header, so a header that many share is read once rather than once for each.
 *
 * This errs one way only: text that merely looks like an include counts as one. */
#pragma once

#include "packager/catalog/catalog.h"

/* What has been learnt in one request. Threads may share it. */
typedef struct kp_headers kp_headers;

kp_headers *kp_new_headers(const kp_catalog *catalog);
void kp_free_headers(kp_headers *h);

/* Whether no includer's folder can offer a file to `asset`, or to any file below it, that the
 * include folders would not. Each of `folders` ends in a line feed. */
bool kp_is_self_contained(kp_headers *h, uint32_t asset, const char *folders);

/* Appends the files on whose bytes that answer rests. */
void kp_list_headers_below(kp_headers *h, uint32_t asset, const char *folders, kp_indices *out);

/* Whether some file that has `name` beside it includes `asset`, however deep. If so, appends the
 * files on whose bytes that rests to `out`, unless it is NULL. */
bool kp_has_includer_beside(kp_headers *h, uint32_t asset, const char *name, const char *folders,
                            kp_indices *out);
