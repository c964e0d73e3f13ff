/* Commands as lists of words. */
#pragma once

#include "base/arena.h"

/* What follows `prefix`, or all of `text` if it starts otherwise. */
const char *kp_skip(const char *text, const char *prefix);

/* Whether `word` is one of the parts of `list` between blanks. */
bool kp_is_among(const char *word, const char *list);

/* Pushes each part of `text` between blanks. */
void kp_add_words(kp_arena *arena, kp_strings *words, const char *text);
void kp_add_all(kp_strings *words, kp_strings more);

/* Moves a finished list into the arena. */
kp_strings kp_settled(kp_arena *arena, kp_strings words);

/* The flags as the linker gets them: -Wl lists are split, and "-l x" is joined. */
kp_strings kp_linker_words(kp_arena *arena, const kp_strings *flags);
