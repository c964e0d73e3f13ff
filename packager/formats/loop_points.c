#include "packager/formats/loop_points.h"

#include "base/text.h"
#include "packager/formats/sound_framing.h"

#include <string.h>

#define MOST_FRAMES (UINT64_C(1) << 40)

typedef struct reading {
    const char *path;
    kp_diag *diag;
    uint32_t rate;
    uint32_t counted_rate; /* at which the comments count frames */
} reading;

static bool fail_loop(const reading *r, const char *fault)
{
    kp_fail(r->diag, KP_IN(r->path), "the sound's loop %s", fault);
    return kp_cure(r->diag, KP_LOOP_CURE);
}

static bool read_sampler(const reading *r, const kp_framing *framing, kp_loop *loop)
{
    enum { LOOP_COUNT = 28, KIND = 40, FIRST = 44, LAST = 48, ONE_LOOP = 60 };
    const unsigned char *chunk = (const unsigned char *)framing->sampler.data;
    size_t size = framing->sampler.size;
    bool big = framing->is_big_endian;
    uint32_t count = size < LOOP_COUNT + 4 ? 1 : kp_word_at(chunk + LOOP_COUNT, big);
    if (count && size < ONE_LOOP)
        return fail_loop(r, "is in a `smpl` chunk that is cut off");
    /* Some programs write a loop of zeros for none. */
    if (!count || !(kp_word_at(chunk + FIRST, big) | kp_word_at(chunk + LAST, big)))
        return true;
    if (kp_word_at(chunk + KIND, big))
        return fail_loop(r, "does not play forward");
    if (count > 1) {
        kp_warn(r->diag, KP_IN(r->path), "the sound has %u loops, and only the first is kept",
                count);
        kp_set_cure(r->diag, "remove the others from the file");
    }
    *loop = (kp_loop){true, kp_word_at(chunk + FIRST, big),
                      (uint64_t)kp_word_at(chunk + LAST, big) + 1, true};
    return true;
}

static bool take_number(const char **at, uint64_t *number)
{
    const char *start = *at;
    for (*number = 0; kp_is_digit(**at) && *number <= MOST_FRAMES; ++*at)
        *number = *number * 10 + (uint64_t)(**at - '0');
    return *at > start && *number <= MOST_FRAMES;
}

/* A count of frames, or a time such as 1:02.5. */
static bool parse_position(const reading *r, const char *text, uint64_t *frames)
{
    uint64_t whole, part;
    text += strspn(text, " \t");
    if (!take_number(&text, &whole))
        return false;
    bool is_time = *text == ':' || *text == '.';
    while (*text == ':') {
        text++;
        if (whole > MOST_FRAMES || !take_number(&text, &part))
            return false;
        whole = whole * 60 + part;
    }
    double value = (double)whole, scale = 1;
    if (*text == '.')
        for (text++; kp_is_digit(*text); text++)
            value += (*text - '0') * (scale /= 10);
    value = value * r->rate / (is_time ? 1 : r->counted_rate);
    if (value > (double)MOST_FRAMES || text[strspn(text, " \t\r\n")])
        return false;
    *frames = (uint64_t)(value + 0.5);
    return true;
}

enum { START, LENGTH, END, MARK_COUNT };

/* LOOP_START and LOOP-START mean the same as LOOPSTART. MARK_COUNT for any other comment. */
static size_t mark_of(const char *comment)
{
    static const char *const names[] = {[START] = "start=", [LENGTH] = "length=", [END] = "end="};
    size_t length = strlen("loop"), mark = 0;
    if (kp_compare_folded(comment, "loop", length) != 0)
        return MARK_COUNT;
    comment += length + (comment[length] == '_' || comment[length] == '-');
    while (mark < MARK_COUNT && kp_compare_folded(comment, names[mark], strlen(names[mark])) != 0)
        mark++;
    return mark;
}

static bool read_comments(const reading *r, const kp_framing *framing, kp_loop *loop)
{
    uint64_t marks[MARK_COUNT] = {0};
    KP_EACH (comment, &framing->comments) {
        size_t mark = mark_of(*comment);
        if (mark == MARK_COUNT)
            continue;
        if (!parse_position(r, strchr(*comment, '=') + 1, &marks[mark])) {
            kp_fail(r->diag, KP_IN(r->path), "the comment '%s' gives no sample or time", *comment);
            return kp_cure(r->diag, KP_LOOP_CURE);
        }
        loop->is_marked = true;
    }
    loop->start = marks[START];
    loop->end = marks[LENGTH] ? marks[START] + marks[LENGTH] : marks[END];
    loop->may_overshoot = r->rate != r->counted_rate;
    if (marks[END] && (marks[END] + 1 < loop->end || marks[END] > loop->end + 1))
        return fail_loop(r, "has a LOOPEND and a LOOPLENGTH that disagree");
    return true;
}

bool kp_read_loop(const char *path, const void *bytes, size_t size, uint32_t rate, kp_loop *loop,
                  kp_diag *diag)
{
    enum { OPUS_RATE = 48000 };
    kp_framing framing = {0};
    kp_read_framing(bytes, size, &framing);
    reading r = {path, diag, rate, framing.is_opus ? OPUS_RATE : rate};
    *loop = (kp_loop){0};
    bool ok =
        framing.sampler.size ? read_sampler(&r, &framing, loop) : read_comments(&r, &framing, loop);
    kp_free_framing(&framing);
    return ok && (!loop->end || loop->start < loop->end || fail_loop(&r, "ends before it starts"));
}
