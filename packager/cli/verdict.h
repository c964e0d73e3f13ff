/* The answer of `why`, and its two forms. */
#pragma once

#include "packager/plan/levers.h"
#include "packager/plan/mentions.h"
#include "packager/plan/routes.h"

typedef struct kp_verdict {
    kp_plan *plan;
    uint32_t asset;

    /* If it ships. */
    kp_trail trail;
    kp_trails all; /* empty unless asked for */
    kp_retained retained;
    kp_levers levers;

    /* If it does not. */
    const char *bar;
    kp_mentions mentions;
    kp_strings shipped_by, unknown; /* other SKUs; the latter are not packed, or out of date */
} kp_verdict;

void kp_print_verdict(const kp_verdict *verdict);
void kp_print_verdict_json(const kp_verdict *verdict);
