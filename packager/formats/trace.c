#include "packager/formats/trace.h"

#include "base/encoding.h"
#include "base/files.h"
#include "base/text.h"
#include "runtime/kea.h"

enum { GUID_DIGITS = 16 };

static char *take_word(char **line)
{
    char *word = *line + strspn(*line, " \t");
    *line = word + strcspn(word, " \t");
    if (**line)
        *(*line)++ = '\0';
    return word;
}

static bool is_among(const char *word, const char *const *words)
{
    while (*words && !kp_equal(word, *words))
        words++;
    return *words != NULL;
}

static void count_lookup(kp_trace *trace, uint64_t guid, const char *name, bool hit, bool probe)
{
    uint32_t index = kp_table_add(&trace->by_guid, guid, (uint32_t)trace->asked.count);
    if (index == trace->asked.count)
        KP_PUSH(&trace->asked, (kp_asked){guid});
    kp_asked *asked = &trace->asked.items[index];
    *(hit ? &asked->hits : probe ? &asked->probe_misses : &asked->misses) += 1;
    /* A name that was cut short has another GUID. */
    if (!hit && !asked->name && kea_name_guid(name) == guid)
        asked->name = kp_arena_string(&trace->arena, name);
}

static bool read_lookup(kp_trace *trace, const char *kind, char *line)
{
    static const char *const by_asset[] = {"get", "probe", "name", "guid", NULL};
    static const char *const queries[] = {"tags", "type", NULL};
    const char *result = take_word(&line), *guid = take_word(&line);
    bool hit = kp_equal(result, "hit"), is_query = is_among(kind, queries);
    if (!(is_query || is_among(kind, by_asset)) || !(hit || kp_equal(result, "miss")) ||
        strspn(guid, "0123456789abcdefABCDEF") != GUID_DIGITS || guid[GUID_DIGITS])
        return false;
    trace->lookups++;
    if (is_query && !hit)
        trace->empty_queries++;
    else
        count_lookup(trace, strtoull(guid, NULL, 16), line, hit, kp_equal(kind, "probe"));
    return true;
}

static bool read_sku(kp_trace *trace, const char *sku, kp_place place, kp_diag *diag)
{
    if (!trace->sku) {
        trace->sku = kp_arena_string(&trace->arena, sku);
        trace->sku_place = place;
    }
    if (trace->takes_any_sku || kp_equal(trace->sku, sku))
        return true;
    kp_fail(diag, place, "this is a trace of SKU '%s', but %s is one of '%s'", sku,
            trace->sku_place.file, trace->sku);
    return kp_cure(diag, "audit the traces of one SKU at a time");
}

static bool read_lines(kp_trace *trace, char *text, const char *path, bool *is_cut, kp_diag *diag)
{
    for (uint32_t number = 1; *text; number++) {
        char *line = text;
        text += strcspn(text, "\n");
        bool is_whole = *text == '\n';
        if (is_whole)
            *text++ = '\0';
        if (kp_starts_with(line, "\xef\xbb\xbf")) /* where traces were joined */
            line += 3;
        const char *kind = take_word(&line);
        if (is_whole && kp_equal(kind, "sku")) {
            if (!read_sku(trace, take_word(&line), KP_AT(path, number), diag))
                return false;
        } else if (kind[0] && kind[0] != '#' && !read_lookup(trace, kind, line)) {
            *is_cut = !is_whole && number > 1;
            if (*is_cut)
                return true;
            kp_fail(diag, KP_AT(path, number), "this is not a line of a trace");
            return kp_cure(diag, "write KIND RESULT GUID, as in 'get hit 5c0ffee15bad1dea'");
        }
    }
    return true;
}

/* A crash may leave half a character, or zeros, after the last line. */
static size_t readable_size(const kp_buffer *bytes)
{
    size_t end = bytes->size;
    while (end && bytes->data[end - 1] != '\n')
        end--;
    if (!end || memchr(bytes->data, 0, end))
        return end ? bytes->size - bytes->size % 2 : bytes->size;
    size_t rest = bytes->size - end;
    return kp_is_utf8(bytes->data + end, rest) && !memchr(bytes->data + end, 0, rest) ? bytes->size
                                                                                      : end;
}

bool kp_read_trace(kp_trace *trace, const char *path, kp_diag *diag)
{
    kp_buffer bytes = {0}, text = {0};
    uint64_t before = trace->lookups;
    bool ok = kp_read_file(path, NULL, &bytes, diag);
    size_t size = readable_size(&bytes);
    bool is_cut = size < bytes.size;
    if (ok && !kp_decode_text(&text, kp_buffer_text(&bytes), size)) {
        kp_fail(diag, KP_IN(path), "this is not text, so it is no trace");
        ok = kp_cure(diag, "give the file that the game's look-up callback wrote");
    }
    kp_buffer_free(&bytes);
    ok = ok && (!text.size || read_lines(trace, text.data, path, &is_cut, diag));
    if (ok && is_cut)
        kp_warn(diag, KP_IN(path), "the last line is cut off, and was left out");
    if (ok && trace->lookups == before)
        kp_warn(diag, KP_IN(path), "the trace has no look-ups");
    kp_buffer_free(&text);
    return ok;
}

void kp_free_trace(kp_trace *trace)
{
    free(trace->asked.items);
    kp_table_free(&trace->by_guid);
    kp_arena_free(&trace->arena);
}
