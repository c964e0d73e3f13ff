#include "packager/scan/scan.h"

#include "base/encoding.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/scan/built.h"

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

static void fill_in_lines(const kp_buffer *bytes, kp_reference *references, size_t count)
{
    if (!kp_looks_like_text(bytes->data, bytes->size))
        return;
    line_finder finder = {bytes->data, bytes->size, 0, 1, bytes->size * 16 + 65536};
    for (size_t i = 0; i < count; i++)
        if (!references[i].place.line && references[i].names.count)
            references[i].place.line = find_line(&finder, references[i].names.items[0]);
}

static bool read_once(const kp_catalog *catalog, uint32_t index, kp_buffer *bytes, kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[index];
    if (asset->stamp.size > KP_LARGEST_SCANNED_FILE) {
        kp_fail(diag, KP_IN(asset->path), "the file is past the limit of %s for scanning",
                kp_format_size(KP_LARGEST_SCANNED_FILE).text);
        return kp_cure(diag, "take it out of the scanner's selectors, and give it `needs` instead");
    }
    return bytes->data || kp_read_asset(catalog, index, bytes, diag);
}

bool kp_scan_asset(kp_project *project, kp_catalog *catalog, uint32_t index, kp_arena *arena,
                   kp_references *out, kp_diag *diag)
{
    const kp_asset *asset = &catalog->assets.items[index];
    KP_EACH (rule, &asset->rules)
        KP_EACH (reference, &project->rules.items[*rule].references)
            KP_PUSH(out, *reference);

    kp_buffer bytes = {0};
    bool ok = kp_scan_cooked(catalog, index, arena, out, diag);
    bool wants_stock = asset->is_scanned && !kp_is_cooked_type(asset->type);
    for (size_t number = 0; ok && !asset->piece && number < project->scanners.count; number++) {
        const kp_scanner *scanner = &project->scanners.items[number];
        if ((scanner->is_stock && !wants_stock) ||
            !kp_picked_by(catalog, &scanner->selection, index, diag))
            continue;
        size_t first = out->count;
        ok = read_once(catalog, index, &bytes, diag) &&
             kp_run_scanner(project, number,
                            &(kp_script_input){asset->name, asset->path, bytes.data, bytes.size},
                            arena, out, diag);
        if (ok && out->count > first)
            fill_in_lines(&bytes, out->items + first, out->count - first);
    }
    kp_buffer_free(&bytes);
    return ok;
}
