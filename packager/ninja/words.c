#include "packager/ninja/words.h"

#include "base/text.h"

const char *kp_skip(const char *text, const char *prefix)
{
    return kp_starts_with(text, prefix) ? text + strlen(prefix) : text;
}

void kp_add_words(kp_arena *arena, kp_strings *words, const char *text)
{
    while (*(text += strspn(text, " \t"))) {
        size_t length = strcspn(text, " \t");
        KP_PUSH(words, kp_arena_slice(arena, text, length));
        text += length;
    }
}

void kp_add_all(kp_strings *words, kp_strings more)
{
    KP_EACH (word, &more)
        KP_PUSH(words, *word);
}

kp_strings kp_settled(kp_arena *arena, kp_strings words)
{
    KP_SETTLE(arena, &words);
    return words;
}

kp_strings kp_linker_words(kp_arena *arena, const kp_strings *flags)
{
    kp_strings words = {0};
    KP_EACH (flag, flags) {
        const char *rest = kp_skip(*flag, "-Wl,"), *separators = rest == *flag ? "" : ",";
        while (*rest && !kp_equal(rest, "-Xlinker")) {
            size_t length = strcspn(rest, separators);
            const char *word = kp_arena_slice(arena, rest, length);
            if (words.count && kp_equal(words.items[words.count - 1], "-l"))
                words.items[words.count - 1] = kp_arena_format(arena, "-l%s", word);
            else
                KP_PUSH(&words, word);
            rest += length + (rest[length] == ',');
        }
    }
    return kp_settled(arena, words);
}

bool kp_is_among(const char *word, const char *list)
{
    size_t length = strlen(word);
    for (const char *at = list; length && (at = strstr(at, word)); at++)
        if ((at == list || at[-1] == ' ') && (at[length] == ' ' || !at[length]))
            return true;
    return false;
}
