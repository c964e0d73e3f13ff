#include "packager/ninja/escape.h"

#include "base/quoting.h"
#include "base/text.h"

bool kp_check_ninja_word(const char *word, kp_place place, kp_diag *diag)
{
    if (!strpbrk(word, "\r\n"))
        return true;
    kp_fail(diag, place, "'%s' holds a line break, which Ninja cannot pass on", word);
    return kp_cure(diag, "remove the line break");
}

bool kp_check_ninja_path(const char *path, kp_place place, kp_diag *diag)
{
    /* Compilers read a backslash in a response file as an escape, even inside quotes. */
    const char *bad = strpbrk(path, "|\\");
    if (bad) {
        kp_fail(diag, place, "the path '%s' holds '%c', which Ninja cannot pass on", path, *bad);
        return kp_cure(diag, "rename it");
    }
    if (path[0] == '-' || path[0] == '@') {
        kp_fail(diag, place, "a compiler would take the path '%s' for an option", path);
        return kp_cure(diag, "rename it so that it does not start with '%c'", path[0]);
    }
    return kp_check_ninja_word(path, place, diag);
}

static void append_escaped(kp_buffer *out, const char *text, const char *special)
{
    kp_append_char(out, ' ');
    for (; *text; text++) {
        if (strchr(special, *text))
            kp_append_char(out, '$');
        kp_append_char(out, *text);
    }
}

void kp_append_ninja_path(kp_buffer *out, const char *path)
{
    append_escaped(out, path, "$ :");
}

void kp_append_ninja_text(kp_buffer *out, const char *text)
{
    append_escaped(out, text, "$");
}

void kp_append_listed_word(kp_buffer *out, const char *word, bool for_cl)
{
    if (for_cl) {
        kp_append_microsoft_word(out, word);
        return;
    }
    kp_append_char(out, '"');
    for (; *word; word++) {
        if (*word == '"' || *word == '\\')
            kp_append_char(out, '\\');
        kp_append_char(out, *word);
    }
    kp_append_char(out, '"');
}

/* Without this mark, Microsoft's tools read the file in the system's old code page. */
const char *kp_response_file_start(bool for_cl)
{
    return for_cl ? "\xef\xbb\xbf" : "";
}

void kp_append_ninja_word(kp_buffer *out, const char *word)
{
    kp_buffer quoted = {0};
    kp_append_command_word(&quoted, word);
    append_escaped(out, kp_buffer_text(&quoted), "$");
    kp_buffer_free(&quoted);
}

void kp_append_ninja_words(kp_buffer *out, const kp_strings *words)
{
    KP_EACH (word, words)
        kp_append_ninja_word(out, *word);
}
