#include "base/quoting.h"

#include <string.h>

const char kp_folder_separator[] = ";";

/* Besides blanks and quotes, this guards what a batch file or a program's wildcards would take. */
void kp_append_command_word(kp_buffer *out, const char *word)
{
    if (!*word || strpbrk(word, " \t\"'&|<>^()*?"))
        kp_append_microsoft_word(out, word);
    else
        kp_append_string(out, word);
}
