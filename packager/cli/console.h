/* What commands print with. Results go to standard output, all else to standard error. */
#pragma once

#include "base/diag.h"
#include "base/progress.h"
#include "packager/formats/json.h"

/* Prints the messages and empties the list. The counts stay. */
void kp_print_diag(kp_diag *diag);

/* Redraws one line on a terminal. In a log it writes a plain line every few seconds. */
kp_progress kp_console_progress(void);

/* One line, with control characters made visible: a result, or a remark on standard error. */
void kp_print_line(const char *format, ...) KP_PRINTF(1, 2);
void kp_print_remark(const char *format, ...) KP_PRINTF(1, 2);

/* Aligned columns, filled cell by cell, left to right. */
typedef struct kp_columns {
    const char *alignment; /* 'l' or 'r' for each column */
    kp_arena arena;
    kp_strings cells;
} kp_columns;

void kp_add_cell(kp_columns *columns, const char *format, ...) KP_PRINTF(2, 3);

/* Adds a cell for each part of "NAME|SIZE". */
void kp_add_headings(kp_columns *columns, const char *headings);

/* Prints them and frees them. */
void kp_print_columns(kp_columns *columns);

/* Writes `value` to standard output, with jansson's `flags`. */
void kp_put_json(const json_t *value, size_t flags);

/* Prints `value` and releases it. */
void kp_print_json(json_t *value);

/* The same for a long list, an item at a time. `*count` starts at 0. */
void kp_print_json_item(size_t *count, json_t *item);
void kp_end_json_list(size_t count);
