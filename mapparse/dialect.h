/* What a linker's kind of map supplies. Each is one file here and one row of the table in map.c.
 * No function of a dialect is given an empty line. */
#pragma once

#include "base/table.h"
#include "mapparse/sieve.h"

typedef struct kp_map_reader {
    kp_sieve sieve;
    kp_pool *live;
    bool ended;     /* the end marker has gone by */
    kp_buffer held; /* for a dialect whose rows run over two lines */
} kp_map_reader;

static inline void kp_found_live(kp_map_reader *reader, kp_span name)
{
    kp_pool_add(reader->live, name.start, kp_span_size(name));
}

typedef struct kp_dialect {
    const char *linker;
    const char *strip_flags; /* what makes this linker drop unused data */
    const char *end_marker;  /* for messages */

    /* Whether this line shows the dialect. It must come before any live ID, and rest on nothing
     * that the linker translates. Earlier lines are passed over. */
    bool (*opens)(kp_span line);
    bool opens_once; /* so that a second such line is the start of another map */

    /* Whether this line comes after every live ID. */
    bool (*ends)(kp_span line);

    /* Called for each later line, so it should turn most away cheaply. */
    void (*read_row)(kp_map_reader *reader, kp_span line);
} kp_dialect;

extern const kp_dialect kp_gnu_ld_dialect, kp_gold_dialect, kp_lld_dialect, kp_mold_dialect;
