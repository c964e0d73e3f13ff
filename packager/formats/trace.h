/* What a game asked its pack for, as its look-up callback logged it:
 *
 *     sku qa
 *     get hit 5c0ffee15bad1dea levels/crypt.level
 *     probe miss 0123456789abcdef
 */
#pragma once

#include "base/diag.h"
#include "base/memory.h"
#include "base/table.h"

/* All the look-ups of one GUID. */
typedef struct kp_asked {
    uint64_t guid;
    const char *name; /* from the trace, for a miss; may be NULL */
    uint64_t hits, misses, probe_misses;
} kp_asked;

/* A zeroed one is empty. */
typedef struct kp_trace {
    const char *sku; /* NULL unless a line names it */
    kp_place sku_place;
    bool takes_any_sku;       /* set it first, to add up the traces of several */
    KP_ARRAY(kp_asked) asked; /* as first met */
    kp_table by_guid;
    uint64_t lookups, empty_queries; /* the latter by tags or type, which found nothing */
    kp_arena arena;
} kp_trace;

/* Adds the file's lines. `path` must outlive the trace. */
bool kp_read_trace(kp_trace *trace, const char *path, kp_diag *diag);
void kp_free_trace(kp_trace *trace);
