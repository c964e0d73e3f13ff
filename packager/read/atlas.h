/* Reading an image that lies in an atlas, from its page. */
#pragma once

#include "packager/read/reader.h"

/* Keeps the last page that was read. Zero it, and free `pixels` at the end. */
typedef struct kp_page_cache {
    uint64_t guid;
    kp_buffer pixels;
} kp_page_cache;

/* Puts the images of each page together, after all other assets, so that each page is read once. */
void kp_group_by_page(const kp_reader *reader, kp_listing *listing);

/* False for an image whose page is cooked, or in a pack that is not open. */
bool kp_has_contents(const kp_reader *reader, const kea_asset *asset);

/* kp_stream_asset, but an image in an atlas gives its pixels, with zeros where it was trimmed. */
bool kp_stream_contents(const kp_reader *reader, const kea_asset *asset, kp_page_cache *cache,
                        kp_block_taker *take, void *context, kp_diag *diag);

/* Whether each image that has contents lies on its page as its digest says. */
bool kp_verify_atlases(const kp_reader *reader, kp_diag *diag);
