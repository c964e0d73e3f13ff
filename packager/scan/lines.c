#include "packager/scan/lines.h"

#include "base/encoding.h"
#include "base/path.h"
#include "base/search.h"
#include "base/text.h"

/* Finds the line of a name in a text. References mostly come in the order written, so each search
 * goes on from the last; `effort` keeps the others from taking quadratic time. */
typedef struct line_finder {
    const char *text;
    size_t size, at;
    uint32_t line; /* of `at` */
    size_t effort; /* bytes that searches may still pass over */
} line_finder;

static bool is_separator(char c)
{
    return c == '/' || c == '\\';
}

/* Whether the text before `at` ends in the folders of `name`, which ends at `leaf`. JSON may write
 * a separator as two characters, and a scanner may have put "../" or "/" in front. */
static bool follows_folders(line_finder *finder, const char *at, const char *name, const char *leaf)
{
    name += strspn(name, "./");
    for (; leaf > name; leaf--) {
        if (at == finder->text || !finder->effort ||
            (leaf[-1] == '/' ? !is_separator(at[-1]) : leaf[-1] != at[-1]))
            return false;
        finder->effort--;
        at -= leaf[-1] == '/' && at - finder->text > 1 && at[-2] == '\\' ? 2 : 1;
    }
    return at == finder->text || !kp_is_alphanumeric(at[-1]);
}

static bool advance_to(line_finder *finder, const char *name)
{
    const char *leaf = kp_path_leaf(name);
    size_t length = strlen(leaf);
    const char *start = finder->text + finder->at, *end = finder->text + finder->size;
    if (!length || (size_t)(end - start) > finder->effort)
        return false;
    const char *hit = kp_find_bytes(start, (size_t)(end - start), leaf, length);
    while (hit && (kp_is_alphanumeric(hit[length]) || !follows_folders(finder, hit, name, leaf)))
        hit = kp_find_bytes(hit + length, (size_t)(end - hit) - length, leaf, length);
    size_t passed = (size_t)((hit ? hit : end) - start);
    finder->effort -= passed < finder->effort ? passed : finder->effort;
    if (!hit)
        return false;
    for (; start < hit; start++)
        finder->line += *start == '\n';
    finder->at = (size_t)(hit - finder->text) + length;
    return true;
}

static bool go_round_to(line_finder *finder, const char *name)
{
    if (advance_to(finder, name))
        return true;
    line_finder again = {finder->text, finder->size, 0, 1, finder->effort};
    bool found = advance_to(&again, name);
    if (found)
        *finder = again;
    finder->effort = again.effort;
    return found;
}

/* Any of the names may be the one that is written, or a scanner may have added the folder. */
static uint32_t find_line(line_finder *finder, const kp_reference *reference)
{
    KP_EACH (name, &reference->names)
        if (go_round_to(finder, *name))
            return finder->line;
    return go_round_to(finder, kp_path_leaf(reference->names.items[0])) ? finder->line : 0;
}

static bool lacks_line(const kp_reference *reference)
{
    return !reference->place.line && reference->names.count && !reference->within;
}

void kp_fill_in_lines(const kp_buffer *bytes, kp_reference *references, size_t count)
{
    size_t first = 0;
    while (first < count && !lacks_line(&references[first]))
        first++;
    kp_buffer text = {0};
    if (first < count && kp_decode_text(&text, bytes->data, bytes->size)) {
        line_finder finder = {kp_buffer_text(&text), text.size, 0, 1, text.size * 64 + 65536};
        for (size_t i = first; i < count; i++)
            if (lacks_line(&references[i]))
                references[i].place.line = find_line(&finder, &references[i]);
    }
    kp_buffer_free(&text);
}
