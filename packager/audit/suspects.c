/* Names are sought by their ends. All are kept backwards and sorted, so reading a text backwards
 * from any point narrows a range of them, and that stops within a name's length. */
#include "packager/audit/suspects.h"

#include "base/encoding.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/plan/sources.h"

#include <utf8proc.h>

enum {
    CHUNK = 1 << 16,
    LOOK_BACK = 2 * KP_LONGEST_NAME,
    LOOK_AHEAD = 2,
    LARGEST_TEXT = 64 << 20, /* a larger one is searched as bytes */
    MOST_CANDIDATES = 8,     /* for one ending */
    UTF16_READINGS = 4,      /* both byte orders, at even and odd offsets */
};

typedef struct ending {
    const unsigned char *backwards; /* a slash and the folded name, last byte first */
    uint32_t asset;
    uint32_t shipped_before; /* how many of the earlier endings ship */
} ending;

typedef struct range {
    size_t first, end;
} range;

typedef struct search {
    const kp_plan *plan;
    kp_suspects *out;
    ending *endings; /* one more than `count`; a renamed asset has two */
    size_t count;
    bool can_end[256][256]; /* by a name's last two bytes */
    bool *is_used;          /* see kp_mark_used_sources */
    bool *is_ingredient;
    size_t *latest; /* for each asset, its last suspect's place in `out`, from 1 */
    kp_arena arena;
    kp_buffer scratch;

    /* Of the file in hand. */
    size_t first_of_file; /* in `out` */
    uint32_t from;
    const char *path;
    bool is_text, is_output;
} search;

/* One reading of a file, folded, of which only the part near the front is kept. */
typedef struct stream {
    kp_buffer text;
    size_t searched;
    uint32_t line;      /* at `searched` */
    uint32_t last_unit; /* of UTF-16 */
} stream;

static bool take_back(kp_buffer *text, const char *tail)
{
    size_t length = strlen(tail);
    if (text->size < length || memcmp(text->data + text->size - length, tail, length) != 0)
        return false;
    text->size -= length;
    return true;
}

/* Evens out letter case, backslashes, doubled slashes, %20 and &amp;. */
static void append_folded(kp_buffer *text, const char *bytes, size_t size)
{
    kp_extend(text, size);
    text->size -= size;
    for (size_t i = 0; i < size; i++) {
        char c = kp_lower(bytes[i]);
        if (c == '\\' || c == '/') {
            c = '/';
            take_back(text, "/");
        } else if (c == '0' && take_back(text, "%2")) {
            c = ' ';
        } else if (c == ';' && take_back(text, "&amp")) {
            c = '&';
        }
        text->data[text->size++] = c;
    }
}

static int compare_endings(const void *a, const void *b)
{
    const ending *x = a, *y = b;
    int order = strcmp((const char *)x->backwards, (const char *)y->backwards);
    return order ? order : KP_ORDER(x->asset, y->asset);
}

static void add_ending(search *s, uint32_t asset, const char *name)
{
    s->scratch.size = 0;
    append_folded(&s->scratch, "/", 1);
    append_folded(&s->scratch, name, strlen(name));
    unsigned char *backwards = kp_arena_alloc(&s->arena, s->scratch.size + 1, 1);
    for (size_t at = 0; at < s->scratch.size; at++)
        backwards[at] = (unsigned char)s->scratch.data[s->scratch.size - 1 - at];
    s->endings[s->count++] = (ending){backwards, asset};
    if (!kp_ships(s->plan, asset))
        s->can_end[backwards[0]][backwards[1]] = true;
}

static void index_names(search *s)
{
    const kp_catalog *catalog = s->plan->catalog;
    s->endings = kp_arena_alloc(&s->arena, (1 + catalog->has_renames) * catalog->assets.count + 1,
                                sizeof *s->endings);
    for (uint32_t i = 0; i < catalog->assets.count; i++) {
        add_ending(s, i, catalog->assets.items[i].name);
        if (catalog->assets.items[i].new_name)
            add_ending(s, i, catalog->assets.items[i].new_name);
    }
    kp_sort(s->endings, s->count, sizeof *s->endings, compare_endings);
    for (size_t i = 0; i < s->count; i++)
        s->endings[i + 1].shipped_before =
            s->endings[i].shipped_before + kp_ships(s->plan, s->endings[i].asset);
}

static size_t first_not_below(const search *s, range r, size_t depth, int byte)
{
    while (r.first < r.end) {
        size_t middle = r.first + (r.end - r.first) / 2;
        if (s->endings[middle].backwards[depth] < byte)
            r.first = middle + 1;
        else
            r.end = middle;
    }
    return r.first;
}

static range narrow(const search *s, range r, size_t depth, char c)
{
    int byte = (unsigned char)c;
    return (range){first_not_below(s, r, depth, byte), first_not_below(s, r, depth, byte + 1)};
}

/* In a binary file, a byte above ASCII is more likely a number than a letter. */
static bool is_in_word(const search *s, char c)
{
    return kp_is_alphanumeric(c) || c == '_' || c == '-' || (s->is_text && (unsigned char)c > 127);
}

/* A reference to what is omitted would change nothing, ingredients and the footer's weak references
 * are known, and a built map is rid of its sources. */
static bool is_accounted_for(const search *s, uint32_t asset)
{
    if (s->plan->bars[asset] == KP_BY_OMIT || s->is_ingredient[asset])
        return true;
    if (s->from == KP_NONE)
        return false;
    const kp_asset *assets = s->plan->catalog->assets.items;
    kp_guids weak = kp_footer_weak(s->plan->footers[s->from]);
    return (kp_type_of(assets[s->from].type)->import && s->is_used[asset]) ||
           (weak.count && bsearch(&assets[asset].guid, weak.items, weak.count, sizeof *weak.items,
                                  kp_compare_guids));
}

/* Folding has made one slash of two. */
static bool is_in_comment(const stream *in)
{
    static const char *const marks[] = {"# ", "#:", "#.", "/ ", "-- ", "; "};
    const char *at = in->text.data + in->searched;
    for (size_t steps = 0; at > in->text.data + 1 && at[-1] && at[-1] != '\n'; at--)
        if (++steps > KP_LONGEST_NAME)
            return false;
    while (*at == ' ' || *at == '\t')
        at++;
    for (size_t i = 0; i < KP_COUNT(marks); i++)
        if (kp_starts_with(at, marks[i]))
            return true;
    return false;
}

static void report(search *s, uint32_t asset, kp_match match, const stream *in)
{
    if (kp_ships(s->plan, asset) || is_accounted_for(s, asset))
        return;
    kp_suspect *earlier =
        s->latest[asset] > s->first_of_file ? &s->out->items[s->latest[asset] - 1] : NULL;
    if (earlier && !earlier->is_comment)
        return;
    kp_suspect suspect = {asset, s->from,
                          KP_AT(s->path, s->is_text && !s->is_output ? in->line : 0), match,
                          s->is_text && is_in_comment(in)};
    if (!earlier) {
        KP_PUSH(s->out, suspect);
        s->latest[asset] = s->out->count;
    } else if (!suspect.is_comment) {
        *earlier = suspect;
    }
}

static uint32_t find_beside(search *s, const char *written, size_t length)
{
    if (s->from == KP_NONE)
        return KP_NONE;
    const char *owner = s->plan->catalog->assets.items[s->from].name;
    s->scratch.size = 0;
    kp_append(&s->scratch, owner, (size_t)(kp_path_leaf(owner) - owner));
    kp_append(&s->scratch, written, length);
    kp_path_tidy(s->scratch.data);
    return kp_find_asset(s->plan->catalog, s->scratch.data);
}

/* Every name in `r` ends in a slash and the `length` bytes at `start`. */
static void judge(search *s, const stream *in, size_t start, size_t length, range r)
{
    const char *text = in->text.data;
    size_t lead = start; /* takes in any "../" and "./" */
    while (lead >= 2 && start - lead < KP_LONGEST_NAME && memcmp(text + lead - 2, "./", 2) == 0)
        lead -= lead >= 3 && text[lead - 3] == '.' ? 3 : 2;
    bool is_in_other_folder = lead >= 2 && text[lead - 1] == '/' && is_in_word(s, text[lead - 2]) &&
                              !(lead >= 3 && text[lead - 3] == '%');
    uint32_t beside =
        is_in_other_folder ? KP_NONE : find_beside(s, text + lead, start + length - lead);
    const ending *first = &s->endings[r.first];
    bool is_whole = !first->backwards[length + 1];
    if (beside != KP_NONE && !(is_whole && beside == first->asset)) {
        report(s, beside, KP_MATCH_RELATIVE, in);
    } else if (is_whole) {
        report(s, first->asset, KP_MATCH_NAME, in);
    } else if (!is_in_other_folder && first->shipped_before == s->endings[r.end].shipped_before) {
        for (size_t i = r.first; i < r.end && i < r.first + MOST_CANDIDATES; i++)
            report(s, s->endings[i].asset, KP_MATCH_ENDING, in);
    }
}

/* Judges the longest ending of a name that stops just before `end`. */
static void search_back(search *s, const stream *in, size_t end)
{
    const char *text = in->text.data;
    bool ends_word = !is_in_word(s, text[end]) &&
                     !((text[end] == '.' || text[end] == '#') && is_in_word(s, text[end + 1]));
    if (!ends_word && s->is_text)
        return;
    range r = {0, s->count}, best = {0};
    size_t best_length = 0;
    bool has_dot = false, has_slash = false;
    for (size_t length = 1; length < end && r.first < r.end && text[end - length]; length++) {
        char c = text[end - length], before = text[end - length - 1];
        r = narrow(s, r, length - 1, c);
        has_dot |= c == '.';
        has_slash |= c == '/';
        /* A plain word is noise, and so are the few bytes that compressed data holds by chance. In
         * binary data, a path may run straight into its neighbours. */
        bool stands_alone = ends_word && !is_in_word(s, before) && (has_dot || has_slash) &&
                            (s->is_text || length > 4 || !before);
        if (!stands_alone && (s->is_text || !has_dot || !has_slash))
            continue;
        range named = narrow(s, r, length, '/');
        if (named.first < named.end) {
            best = named;
            best_length = length;
        }
    }
    if (best_length)
        judge(s, in, end - best_length, best_length, best);
}

static stream new_stream(void)
{
    stream in = {.searched = 1, .line = 1};
    kp_append_char(&in.text, '\0');
    return in;
}

static void feed(search *s, stream *in, const char *bytes, size_t size)
{
    append_folded(&in->text, bytes, size);
    const unsigned char *text = (const unsigned char *)in->text.data;
    /* Folding may yet change the last few bytes. */
    for (; in->searched + LOOK_AHEAD + strlen("&amp") < in->text.size; in->searched++) {
        in->line += text[in->searched] == '\n';
        if (s->can_end[text[in->searched]][text[in->searched - 1]])
            search_back(s, in, in->searched + 1);
    }
    if (in->searched > LOOK_BACK) {
        size_t dropped = in->searched - LOOK_BACK;
        in->text.size -= dropped;
        memmove(in->text.data, in->text.data + dropped, in->text.size);
        in->searched = LOOK_BACK;
    }
}

static void finish_stream(search *s, stream *in)
{
    static const char padding[16];
    feed(s, in, padding, sizeof padding);
    kp_buffer_free(&in->text);
}

/* `bytes[-1]` is the byte before these, for the readings at odd offsets. */
static void feed_utf16(search *s, stream *in, int reading, const uint8_t *bytes, size_t size,
                       uint8_t *utf8)
{
    int is_odd = reading & 1, is_big = reading >> 1;
    size_t length = 0;
    for (const uint8_t *at = bytes - is_odd; at + 2 <= bytes + size; at += 2) {
        uint32_t unit = (uint32_t)at[is_big] | (uint32_t)at[!is_big] << 8, code = unit;
        if (unit >> 10 == 0x37 && in->last_unit >> 10 == 0x36)
            code = 0x10000 + ((in->last_unit & 0x3ff) << 10 | (unit & 0x3ff));
        in->last_unit = unit;
        if (unit >> 10 != 0x36)
            length += (size_t)utf8proc_encode_char((int32_t)code, utf8 + length);
    }
    feed(s, in, (const char *)utf8, length);
}

/* Most of a game's bytes are in these two formats, and neither keeps text as UTF-16. */
static bool is_png_or_ogg(const uint8_t *start)
{
    return memcmp(start, "\211PNG", 4) == 0 || memcmp(start, "OggS", 4) == 0;
}

static bool search_bytes(search *s, const kp_source_reader *input, kp_diag *diag)
{
    uint64_t end = input->source->stamp.size;
    uint8_t *bytes = kp_alloc(1 + CHUNK, 1), *utf8 = kp_alloc(CHUNK, 2);
    stream plain = new_stream(), wide[UTF16_READINGS];
    for (int i = 0; i < UTF16_READINGS; i++)
        wide[i] = new_stream();
    bool ok = true, may_be_wide = true;
    for (uint64_t at = 0; ok && at < end; at += CHUNK) {
        size_t size = end - at < CHUNK ? (size_t)(end - at) : CHUNK;
        bytes[0] = bytes[CHUNK];
        ok = kp_read_range(input, at, bytes + 1, size, diag);
        feed(s, &plain, (const char *)bytes + 1, size);
        may_be_wide = may_be_wide && (at || !is_png_or_ogg(bytes + 1));
        for (int i = 0; may_be_wide && i < UTF16_READINGS; i++)
            feed_utf16(s, &wide[i], i, bytes + 1, size, utf8);
    }
    finish_stream(s, &plain);
    for (int i = 0; i < UTF16_READINGS; i++)
        finish_stream(s, &wide[i]);
    free(bytes);
    free(utf8);
    return ok;
}

static void search_text(search *s, const kp_buffer *text)
{
    stream in = new_stream();
    kp_buffer composed = {0};
    if (kp_append_nfc(&composed, kp_buffer_text(text)))
        text = &composed;
    feed(s, &in, text->data, text->size);
    finish_stream(s, &in);
    kp_buffer_free(&composed);
}

static bool search_file(search *s, uint32_t from, const kp_source *file, kp_diag *diag)
{
    kp_source_reader input;
    if (!kp_open_source(&input, file, diag))
        return kp_close_source(&input, false, diag);
    s->first_of_file = s->out->count;
    s->from = from;
    s->path = file->path;
    s->is_output = file->product != NULL;
    kp_buffer bytes = {0}, text = {0};
    size_t size = file->stamp.size <= LARGEST_TEXT ? (size_t)file->stamp.size : 0;
    bool ok = kp_read_range(&input, 0, kp_extend(&bytes, size), size, diag);
    s->is_text = ok && size && kp_decode_text(&text, bytes.data, size);
    kp_buffer_free(&bytes);
    if (s->is_text)
        search_text(s, &text);
    else
        ok = ok && search_bytes(s, &input, diag);
    kp_buffer_free(&text);
    return kp_close_source(&input, ok, diag);
}

static bool search_module(search *s, const char *path, kp_diag *diag)
{
    kp_source file = {.name = path, .path = path};
    kp_look(path, &file.stamp);
    return search_file(s, KP_NONE, &file, diag);
}

static int compare_suspects(const void *a, const void *b)
{
    const kp_suspect *x = a, *y = b;
    if (x->asset != y->asset)
        return KP_ORDER(x->asset, y->asset);
    if (x->is_comment != y->is_comment)
        return KP_ORDER(x->is_comment, y->is_comment);
    return strcmp(x->place.file, y->place.file);
}

bool kp_find_suspects(const kp_plan *plan, kp_progress progress, kp_suspects *out, kp_diag *diag)
{
    size_t count = plan->catalog->assets.count;
    if (plan->graph.reached.count == count)
        return true;
    search *s = kp_alloc(1, sizeof *s);
    s->plan = plan;
    s->out = out;
    s->latest = kp_arena_alloc(&s->arena, count, sizeof *s->latest);
    s->is_used = kp_arena_alloc(&s->arena, count, sizeof *s->is_used);
    kp_mark_used_sources(plan, s->is_used);
    s->is_ingredient = kp_arena_alloc(&s->arena, count, sizeof *s->is_ingredient);
    KP_EACH (opening, &plan->opened)
        s->is_ingredient[opening->asset] |= opening->is_ingredient;
    index_names(s);
    bool ok = true;
    KP_EACH (module, &plan->modules)
        ok = ok && search_module(s, *module, diag);
    for (uint32_t i = 0; ok && i < count; i++) {
        const kp_asset *asset = &plan->catalog->assets.items[i];
        kp_report_progress(progress, "searching", i, count);
        /* Pixels and samples hold no names, and their sources' comments do not ship. */
        if (kp_ships(plan, i) && kp_shipped_source(plan, i) &&
            (!kp_is_cooked_type(asset->type) || kp_type_of(asset->type)->import))
            ok = search_file(s, i, kp_shipped_source(plan, i), diag);
    }
    KP_SORT(out, compare_suspects);
    kp_buffer_free(&s->scratch);
    kp_arena_free(&s->arena);
    free(s);
    return ok;
}
