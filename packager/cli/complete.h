/* What the shells' completion scripts in share/ ask, so that they know nothing of the commands. */
#pragma once

#include <stddef.h>

#define KP_COMPLETE_OPTION "--complete"

/* `words` are those typed after the program's name, unquoted; the last is unfinished. Prints
 * "files" or "folders" and then the folder of -C, or else "words" and then a line for each choice:
 * the word, a tab and what it means. Reports no error. */
void kp_print_completions(size_t count, char **words);
