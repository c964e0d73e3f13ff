/* A page's bytes. A page is a source that is made rather than read, and only if the cache lacks
 * what is built from it. */
#pragma once

#include "packager/atlas/layout.h"

/* Stands for the page's pixels, without drawing them. */
kp_digest kp_digest_page(const kp_page *page);

/* Has the cache hold each page's payload: its pixels, or what the atlas's cookers make of them. */
bool kp_prepare_pages(kp_pages *pages, const kp_plan *plan, kp_arena *arena, kp_diag *diag);

static inline uint32_t kp_page_type(const kp_page *page)
{
    return page->cookers.count ? KEA_TYPE_BINARY : KEA_TYPE_BITMAP;
}
