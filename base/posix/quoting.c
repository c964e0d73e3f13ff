#include "base/quoting.h"

#include "base/text.h"

const char kp_folder_separator[] = ":";

void kp_append_command_word(kp_buffer *out, const char *word)
{
    kp_append_shell_word(out, word);
}
