#include "packager/store/captures.h"

#include "base/text.h"

const char *kp_find_capture(const char *text)
{
    for (; (text = strchr(text, '{')); text++) {
        size_t length = strcspn(text + 1, "{}*,/\\ \t\"");
        if (length && text[1 + length] == '}')
            return text;
    }
    return NULL;
}

/* `key` ends at a '}'. Gives the count of captures if it is none of them. */
static size_t number_of(const kp_glob *glob, const char *key)
{
    size_t length = strcspn(key, "}"), i = 0;
    while (i < glob->capture_count &&
           (strncmp(glob->captures[i], key, length) != 0 || glob->captures[i][length]))
        i++;
    return i;
}

const char *kp_fill_captures(const char *text, const kp_glob *glob, const char *name,
                             kp_arena *arena, kp_diag *diag)
{
    kp_span spans[KP_MOST_CAPTURES];
    if (!glob->capture_count || !kp_glob_matches(glob, name, spans))
        return text;
    kp_buffer filled = {0};
    for (const char *open; (open = kp_find_capture(text)); text = strchr(open, '}') + 1) {
        size_t number = number_of(glob, open + 1);
        if (number == glob->capture_count) {
            kp_buffer_free(&filled);
            kp_fail(diag, KP_NOWHERE, "the glob '%s' has no capture %.*s}", glob->pattern,
                    (int)strcspn(open, "}"), open);
            kp_cure(diag, "write one that it has, such as {%s}", glob->captures[0]);
            return NULL;
        }
        kp_append(&filled, text, (size_t)(open - text));
        kp_append(&filled, name + spans[number].start, spans[number].length);
    }
    kp_append_string(&filled, text);
    text = kp_arena_string(arena, kp_buffer_text(&filled));
    kp_buffer_free(&filled);
    return text;
}

const char *kp_matched_name(const kp_glob *glob, const kp_asset *asset)
{
    return !asset->new_name || kp_glob_matches(glob, asset->name, NULL) ? asset->name
                                                                        : asset->new_name;
}
