/* What a cooker is run with, and how a run that went wrong is put into words. */
#pragma once

#include "base/child.h"
#include "packager/project/project.h"

/* Appends the fixed environment, with the cooker's `env` in place of any part of it. */
void kp_add_cooker_environment(kp_strings *environment, const kp_cooker *cooker, const char *home,
                               kp_arena *arena);

/* The word with the two files' names for {in} and {out}. */
const char *kp_fill_in_word(const char *word, const char *in, const char *out, kp_arena *arena);

/* Completes "the cooker ...". */
const char *kp_word_ending(const kp_child *child, const kp_child_result *result, kp_arena *arena);

/* Adds the command, and the start and the end of what it printed, to the newest message. */
void kp_detail_run(const kp_child *child, const kp_child_result *result, kp_diag *diag);
