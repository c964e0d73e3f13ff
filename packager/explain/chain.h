/* The way from `main`, or from a line of Lua, to an asset: code first, then footers. */
#pragma once

#include "packager/plan/plan.h"

typedef enum kp_step_kind {
    KP_STEP_CODE,     /* a function or table */
    KP_STEP_ID,       /* an ID's symbol */
    KP_STEP_KEEP,     /* a selector of `keep` */
    KP_STEP_SUPPORTS, /* an add-on in `supports` */
    KP_STEP_ASSET,    /* an asset's name */
    KP_STEP_SKIP      /* stands for the steps left out of a long chain */
} kp_step_kind;

typedef struct kp_step {
    kp_step_kind kind;
    const char *name;
    kp_place place; /* where it is named, if that is known */
} kp_step;

/* Makes the chains of one plan, and owns their strings. Set `plan` and zero the rest. */
typedef struct kp_tracer {
    const kp_plan *plan;
    struct kp_code_graph **code; /* for each module, once a chain has needed it */
    kp_arena arena;
} kp_tracer;

void kp_free_tracer(kp_tracer *tracer);

/* Its strings live as long as the tracer. Free `steps.items`. */
typedef struct kp_chain {
    KP_ARRAY(kp_step) steps;
    const char *advice; /* what would tell more about the code, or NULL */
} kp_chain;

/* Appends what makes `root` one, without its asset. */
void kp_chain_of_root(kp_tracer *tracer, const kp_root *root, kp_chain *chain);

/* Appends a shortest way to an asset that ships, of which no more than `most` assets are named. */
void kp_chain_to_asset(kp_tracer *tracer, uint32_t asset, size_t most, kp_chain *chain);

/* " (file:line)", or as much of it as is known. */
void kp_append_place(kp_buffer *line, kp_place place);

/* Lines for people: the code on the first, then one for each asset. They are in the arena. */
kp_strings kp_format_chain(const kp_chain *chain, kp_arena *arena);
