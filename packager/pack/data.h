/* The data area of a pack: payloads one after another, each distinct one once. */
#pragma once

#include "base/output.h"
#include "base/table.h"
#include "packager/pack/payload.h"
#include "runtime/kea_format.h"

/* Where an entry's bytes went. */
typedef struct kp_placement {
    kp_payload payload;
    uint64_t offset;                   /* from the start of the data */
    uint32_t type;                     /* never 0 */
    unsigned char info[KEA_INFO_SIZE]; /* for the types that have some */
} kp_placement;

/* Set `output` and `start`, and zero the rest. */
typedef struct kp_data_area {
    const kp_output *output;
    uint64_t start;   /* in the file */
    uint64_t flushed; /* bytes of the area before `pending` */
    kp_buffer pending;
    uint64_t size; /* of the finished payloads, with their padding */
    kp_payload_builder builder;
    KP_ARRAY(kp_placement) distinct;
    kp_table by_digest;
} kp_data_area;

/* Give a payload's blocks in order, then end it. An empty one has no blocks. */
bool kp_place_block(kp_data_area *area, const kp_block *block, const void *stored, kp_diag *diag);
kp_placement kp_end_payload(kp_data_area *area, uint32_t type);

/* Writes what is pending and ends the file there. */
bool kp_finish_data(kp_data_area *area, kp_diag *diag);
void kp_data_area_free(kp_data_area *area);
