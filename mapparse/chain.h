/* From code to asset: the functions and tables that keep an ID alive in an executable. */
#pragma once

#include "base/diag.h"
#include "mapparse/record.h"

typedef struct kp_code_step {
    const char *name; /* of a function or table */
    kp_place place;   /* where the step before refers to it, if that is known */
} kp_code_step;

typedef struct kp_code_chain {
    KP_ARRAY(kp_code_step) steps; /* from the start; the last is the ID itself, with no name */
    const char *advice;           /* what would tell more, or NULL */
} kp_code_chain;

/* Reads the module once, for any number of chains. Never fails: one that cannot be read gives
 * chains with no steps, and advice. */
typedef struct kp_code_graph kp_code_graph;
kp_code_graph *kp_open_code_graph(const char *executable);
void kp_close_code_graph(kp_code_graph *graph);

/* A shortest chain to the ID, in the arena. */
kp_code_chain kp_trace_id(kp_code_graph *graph, kp_id id, kp_arena *arena);
