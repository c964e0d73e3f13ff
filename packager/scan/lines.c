#include "packager/scan/lines.h"

#include "base/encoding.h"
#include "base/path.h"
#include "base/text.h"

/* Finds the line of a name in a text. References mostly come in the order written, so each search
 * goes on from the last; `effort` keeps the others from taking quadratic time. */
typedef struct line_finder {
    const char *text;
    size_t size, at;
    uint32_t line; /* of `at` */
    size_t effort; /* bytes that searches may still pass over */
} line_finder;

static bool advance_to(line_finder *finder, const char *word)
{
    size_t length = strlen(word);
    const char *start = finder->text + finder->at, *end = finder->text + finder->size;
    if (!length || (size_t)(end - start) > finder->effort)
        return false;
    const char *hit = memmem(start, (size_t)(end - start), word, length);
    while (hit && hit > finder->text && kp_is_alphanumeric(hit[-1]))
        hit = memmem(hit + 1, (size_t)(end - hit - 1), word, length);
    finder->effort -= (size_t)((hit ? hit : end) - start);
    if (!hit)
        return false;
    for (; start < hit; start++)
        finder->line += *start == '\n';
    finder->at = (size_t)(hit - finder->text) + length;
    return true;
}

static uint32_t find_line(line_finder *finder, const char *name)
{
    if (advance_to(finder, name))
        return finder->line;
    line_finder again = {finder->text, finder->size, 0, 1, finder->effort};
    bool found = advance_to(&again, name) || advance_to(&again, kp_path_leaf(name));
    if (found)
        *finder = again;
    finder->effort = again.effort;
    return found ? finder->line : 0;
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
        line_finder finder = {kp_buffer_text(&text), text.size, 0, 1, text.size * 16 + 65536};
        for (size_t i = first; i < count; i++)
            if (lacks_line(&references[i]))
                references[i].place.line = find_line(&finder, references[i].names.items[0]);
    }
    kp_buffer_free(&text);
}
