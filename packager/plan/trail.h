/* The way from `main`, or from a line of Lua, to an asset: code first, then footers. */
#pragma once

#include "packager/plan/plan.h"

typedef enum kp_step_kind {
    KP_STEP_CODE,  /* a function or table */
    KP_STEP_ID,    /* an ID's symbol */
    KP_STEP_KEEP,  /* a selector of `keep` */
    KP_STEP_ASSET, /* an asset's name */
    KP_STEP_SKIP   /* stands for the steps left out of a long trail */
} kp_step_kind;

typedef struct kp_step {
    kp_step_kind kind;
    const char *name;
    kp_place place; /* where it is named, if that is known */
} kp_step;

/* Its strings live as long as the plan. Free `steps.items`. */
typedef struct kp_trail {
    KP_ARRAY(kp_step) steps;
    const char *advice; /* what would tell more about the code, or NULL */
} kp_trail;

/* Appends what makes `root` one, without its asset. */
void kp_trail_of_root(kp_plan *plan, const kp_root *root, kp_trail *trail);

/* Appends a shortest way to an asset that ships, of which no more than `most` assets are named. */
void kp_trail_to_asset(kp_plan *plan, uint32_t asset, size_t most, kp_trail *trail);

/* " (file:line)", or as much of it as is known. */
void kp_append_place(kp_buffer *line, kp_place place);

/* Lines for people: the code on the first, then one for each asset. They live as long as the
 * plan. */
kp_strings kp_word_trail(kp_plan *plan, const kp_trail *trail);
