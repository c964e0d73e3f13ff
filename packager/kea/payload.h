/* What a pack records about an asset's stored bytes. */
#pragma once

#include "packager/kea/contents.h"
#include "runtime/kea_format.h"

/* What the index says about a payload. */
typedef struct kp_payload {
    uint64_t size, stored; /* `stored` leaves out the table */
    kp_digest digest;      /* the same for any codec */
    uint8_t codec;
} kp_payload;

typedef struct kp_prepared {
    kp_payload payload;
    uint64_t room;                      /* that it takes in a pack, with its table and padding */
    uint32_t type;                      /* never 0 */
    unsigned char info[KEA_INFO_SIZE];  /* for the types that have some; no check word */
    unsigned char place[KEA_INFO_SIZE]; /* likewise, for an image in an atlas */
} kp_prepared;

/* Tells about each entry's payload when asked, so that no list of them all need be kept. */
typedef struct kp_payload_source {
    const void *context;
    kp_prepared (*describe)(const void *context, const kp_pack_entry *entry);
} kp_payload_source;
