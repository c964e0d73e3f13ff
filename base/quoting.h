/* Commands as one line of text, which is how Ninja holds them. */
#pragma once

#include "base/buffer.h"

/* Appends a word of a command that Ninja runs on this system: through /bin/sh, or on Windows
 * straight through CreateProcess. */
void kp_append_command_word(kp_buffer *out, const char *word);

/* Appends a word in quotes, as Microsoft's C library and tools read it back. */
void kp_append_microsoft_word(kp_buffer *out, const char *word);

/* What stands between the folders of a list such as PATH. */
extern const char kp_folder_separator[];
