#include "base/quoting.h"

/* A backslash is an escape only in a run that comes before a quote. */
void kp_append_microsoft_word(kp_buffer *out, const char *word)
{
    kp_append_char(out, '"');
    for (size_t run = 0;; run = *word++ == '\\' ? run + 1 : 0) {
        if (*word == '"' || !*word)
            for (run += *word == '"'; run > 0; run--)
                kp_append_char(out, '\\');
        if (!*word)
            break;
        kp_append_char(out, *word);
    }
    kp_append_char(out, '"');
}
