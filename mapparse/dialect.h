/* What a linker's kind of map supplies. Each is one file here and one row of the table in map.c.
 * No function of a dialect is given an empty line. */
#pragma once

#include "base/table.h"
#include "mapparse/id_filter.h"

typedef struct kp_map_reader {
    const struct kp_dialect *dialect;
    kp_id_filter filter;
    kp_pool *live;
    kp_underscore underscore;
    bool ended;            /* the end marker has been read */
    bool in_layout;        /* past the rows that tell GNU ld's targets apart */
    bool has_unwind_table; /* a PE image with .pdata */
    kp_buffer held;        /* names that a later line decides about */
} kp_map_reader;

static inline void kp_found_live(kp_map_reader *reader, kp_span name)
{
    kp_pool_add(reader->live, name.start, kp_span_size(name));
}

typedef struct kp_dialect {
    const char *linker;
    const char *map_flag;      /* what makes this linker write the map */
    const char *compile_flags; /* what lets it tell one function or variable from the next */
    const char *strip_flags;   /* what makes it drop unused data */

    const char *end_marker;    /* for messages; NULL if the dialect has none */
    const char *end_condition; /* how to link so as to get it; NULL if it is always there */

    /* Whether this line shows the dialect. It must come before any live ID, and use no text
     * that the linker translates. Earlier lines are skipped. */
    bool (*opens)(kp_span line);
    bool opens_once; /* so that a second such line is the start of another map */

    /* Whether this line comes after every live ID. NULL without an end marker. */
    bool (*ends)(kp_span line);

    /* Called for each later line, so it must be quick on lines without an ID. */
    void (*read_row)(kp_map_reader *reader, kp_span line);
    void (*finish)(kp_map_reader *reader); /* may be NULL */
} kp_dialect;

extern const kp_dialect kp_gnu_ld_dialect, kp_gold_dialect, kp_lld_dialect, kp_mold_dialect,
    kp_mingw_dialect, kp_link_exe_dialect, kp_lldmap_dialect, kp_ld64_dialect, kp_wasm_ld_dialect;
