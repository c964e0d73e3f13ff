#include "packager/project/glob.h"

#include "packager/project/ranges.h"

enum { MOST_WILDCARDS = 64 };

typedef enum wildcard {
    IN_FOLDER,     /* one star */
    CAPTURE,       /* {name} */
    ACROSS,        /* two stars */
    WHOLE_FOLDERS, /* two stars and a slash, at the start of a name's part */
    NUMBER,        /* {1,10..40} */
} wildcard;

/* A wildcard, and the plain text between it and the next. */
typedef struct kp_glob_step {
    wildcard kind;
    const char *text;
    size_t length;
    kp_number_ranges numbers;
} glob_step;

typedef struct compiler {
    kp_arena *arena;
    const char *pattern, *at;
    kp_place place;
    kp_diag *diag;
    kp_glob *glob;
} compiler;

static bool is_slash(char c)
{
    return c == '/' || c == '\\';
}

static bool is_escape(const char *at)
{
    return at[0] == '{' && at[1] && strchr("*{!", at[1]) && at[2] == '}';
}

/* Copies plain text up to the next wildcard. Returns its length. */
static size_t read_text(compiler *c, char *out)
{
    size_t length = 0;
    while (*c->at) {
        if (is_escape(c->at)) {
            out[length++] = c->at[1];
            c->at += 3;
        } else if (*c->at == '*' || *c->at == '{') {
            break;
        } else {
            out[length++] = (char)(is_slash(*c->at) ? '/' : *c->at);
            c->at++;
        }
    }
    return length;
}

static bool refuse(const compiler *c, const char *cause, const char *cure)
{
    kp_fail(c->diag, c->place, "the glob '%s' %s", c->pattern, cause);
    return kp_cure(c->diag, "%s", cure);
}

static bool read_braces(compiler *c, glob_step *step)
{
    const char *close = strchr(c->at, '}');
    if (!close)
        return refuse(c, "has a '{' that is never closed", "write {{} for the character itself");
    const char *name = kp_arena_slice(c->arena, c->at + 1, (size_t)(close - c->at) - 1);
    /* Among pieces {3-9} is a mistyped range. Elsewhere it is a valid key to capture. */
    bool is_piece = c->at != c->pattern && c->at[-1] == '#';
    bool may_be_range = is_piece || strstr(name, "..") || strchr(name, ',');
    c->at = close + 1;
    step->kind = may_be_range && kp_looks_like_ranges(name) ? NUMBER : CAPTURE;
    if (step->kind == NUMBER)
        return kp_read_ranges(name, &step->numbers, c->arena) ||
               refuse(c, "has braces that hold no range of numbers",
                      "a range looks like {10..40}, with the lower number first, or {1,5,10..}");
    if (strchr(name, ','))
        return refuse(c, "lists alternatives in braces, which mark a capture",
                      "write a list with one glob for each alternative");
    if (!*name || strpbrk(name, "*{/\\ \t\n"))
        return refuse(c, "has braces that hold no tag key",
                      "a capture looks like {lang}; write {{} for a '{' itself");
    if (kp_equal(name, "type"))
        return refuse(c, "captures 'type', which is no tag key", "use another key, such as {kind}");
    for (size_t i = 0; i < c->glob->capture_count; i++)
        if (kp_equal(c->glob->captures[i], name))
            return refuse(c, "captures the same key twice", "use * for one of them");
    if (c->glob->capture_count == KP_MOST_CAPTURES)
        return refuse(c, "has more than 16 captures", "use * for those that need no tag");
    c->glob->captures[c->glob->capture_count++] = name;
    return true;
}

static bool read_wildcard(compiler *c, glob_step *step)
{
    size_t stars = strspn(c->at, "*");
    if (stars == 0)
        return read_braces(c, step);
    if (stars > 2)
        return refuse(c, "has three stars in a row",
                      "* stays inside a folder, ** crosses folders and {*} is a star itself");
    bool starts_part = c->at == c->pattern || is_slash(c->at[-1]);
    c->at += stars;
    step->kind = stars == 1 ? IN_FOLDER : ACROSS;
    if (stars == 2 && starts_part && is_slash(*c->at)) {
        step->kind = WHOLE_FOLDERS;
        c->at++;
    }
    return true;
}

const kp_glob *kp_compile_glob(kp_arena *arena, const char *pattern, kp_place place, kp_diag *diag)
{
    kp_glob *glob = kp_arena_alloc(arena, 1, sizeof *glob);
    compiler c = {arena, pattern, pattern, place, diag, glob};
    /* Each wildcard leaves room for the NUL of the text before it. */
    char *text = kp_arena_alloc(arena, strlen(pattern) + 1, 1);
    glob->pattern = kp_arena_string(arena, pattern);
    glob->prefix = text;
    text += read_text(&c, text) + 1;

    glob_step steps[MOST_WILDCARDS];
    while (*c.at) {
        if (glob->step_count == MOST_WILDCARDS) {
            refuse(&c, "has more than 64 wildcards", "write it as several globs");
            return NULL;
        }
        glob_step *step = &steps[glob->step_count++];
        *step = (glob_step){0};
        if (!read_wildcard(&c, step))
            return NULL;
        step->text = text;
        step->length = read_text(&c, text);
        text += step->length + 1;
    }
    glob->is_literal = glob->step_count == 0;
    if (!glob->is_literal)
        glob->steps = kp_arena_copy(arena, steps, glob->step_count, sizeof *steps);
    return glob;
}

static bool starts_with_text(const char *name, const char *text)
{
    for (; *text; name++, text++)
        if (kp_lower(*name) != kp_lower(*text) && !(*name == '\\' && *text == '/'))
            return false;
    return true;
}

/* What a wildcard covers of the name so far. */
typedef struct glob_attempt {
    size_t start, end;
    size_t untried; /* every end before this one is known to fail */
} glob_attempt;

static bool grow(const glob_step *step, const char *name, glob_attempt *attempt)
{
    char next = name[attempt->end];
    if (step->kind == NUMBER && !kp_is_digit(next))
        return false;
    if (!next || (is_slash(next) && (step->kind == IN_FOLDER || step->kind == CAPTURE)))
        return false;
    attempt->end++;
    return true;
}

static bool may_end(const glob_step *step, const char *name, const glob_attempt *attempt)
{
    bool is_empty = attempt->end == attempt->start;
    if (step->kind == WHOLE_FOLDERS)
        return is_empty || is_slash(name[attempt->end - 1]);
    /* A number takes all of its digits, so its end decides its start. */
    if (step->kind == NUMBER)
        return !is_empty && !kp_is_digit(name[attempt->end]) &&
               !(attempt->start && kp_is_digit(name[attempt->start - 1])) &&
               kp_ranges_hold(step->numbers, name + attempt->start);
    bool splits_character = ((unsigned char)name[attempt->end] & 0xc0) == 0x80;
    return !splits_character && !(is_empty && step->kind == CAPTURE);
}

/* Moves to the next end, not before `earliest`, that the step's text follows. */
static bool find_end(const glob_step *step, const char *name, size_t earliest,
                     glob_attempt *attempt)
{
    do {
        if (attempt->end >= earliest && attempt->end >= attempt->untried &&
            starts_with_text(name + attempt->end, step->text) && may_end(step, name, attempt)) {
            attempt->untried = attempt->end + 1;
            return true;
        }
    } while (grow(step, name, attempt));
    attempt->untried = attempt->end + 1;
    return false;
}

/* Backtracks, shortest first. A step's starts only ever move right, so one that starts in a
 * stretch where it has already failed is not tried again: each step passes over the name once. */
static bool match_steps(const kp_glob *glob, const char *name, size_t start, size_t last_end,
                        glob_attempt *attempts)
{
    size_t last = glob->step_count - 1;
    for (size_t i = 0; i <= last; i++)
        attempts[i] = (glob_attempt){start, start, 0};
    for (size_t i = 0;;) {
        if (!find_end(&glob->steps[i], name, i == last ? last_end : 0, &attempts[i])) {
            if (i == 0)
                return false;
            i--;
        } else if (i == last) {
            return true;
        } else {
            size_t next = attempts[i].end + glob->steps[i].length;
            if (next >= attempts[i + 1].untried) {
                i++;
                attempts[i].start = attempts[i].end = next;
            }
        }
    }
}

bool kp_glob_matches(const kp_glob *glob, const char *name, kp_span *captures)
{
    if (!starts_with_text(name, glob->prefix))
        return false;
    size_t start = strlen(glob->prefix);
    if (glob->is_literal)
        return !name[start];
    const glob_step *last = &glob->steps[glob->step_count - 1];
    size_t length = start + strlen(name + start);
    if (length - start < last->length ||
        !starts_with_text(name + length - last->length, last->text))
        return false;

    glob_attempt attempts[MOST_WILDCARDS];
    if (!match_steps(glob, name, start, length - last->length, attempts))
        return false;
    for (size_t i = 0; captures && i < glob->step_count; i++)
        if (glob->steps[i].kind == CAPTURE)
            *captures++ = (kp_span){(uint32_t)attempts[i].start,
                                    (uint32_t)(attempts[i].end - attempts[i].start)};
    return true;
}

bool kp_glob_part(const kp_glob *glob, size_t part, kp_buffer *text)
{
    if (part > glob->step_count)
        return false;
    kp_truncate(text, 0);
    if (part == 0 || glob->steps[part - 1].kind == WHOLE_FOLDERS)
        kp_append_char(text, KP_NAME_START);
    for (const char *c = part ? glob->steps[part - 1].text : glob->prefix; *c; c++)
        kp_append_char(text, (char)kp_fold_name_byte(*c));
    if (part == glob->step_count)
        kp_append_char(text, (char)KP_NAME_END);
    return true;
}
