/* The forgotten reference: the name of an asset that does not ship, in something that does. */
#pragma once

#include "packager/plan/plan.h"

typedef enum kp_match {
    KP_MATCH_NAME,     /* the asset's whole name */
    KP_MATCH_RELATIVE, /* its path from the file that mentions it */
    KP_MATCH_ENDING,   /* the last parts of its name, which no shipped asset ends in */
} kp_match;

typedef struct kp_suspect {
    uint32_t asset;
    uint32_t from;  /* the asset that mentions it; KP_NONE for an executable */
    kp_place place; /* the first mention; lives as long as the plan. No line in a binary file. */
    kp_match match;
    bool is_comment; /* every mention in the file is on a line that starts like one */
} kp_suspect;
typedef KP_ARRAY(kp_suspect) kp_suspects;

/* Fills the empty `out` with one for each pair of asset and file, by asset, comments last. Time is
 * linear in the bytes searched. */
bool kp_find_suspects(const kp_plan *plan, kp_progress progress, kp_suspects *out, kp_diag *diag);
