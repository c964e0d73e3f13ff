#include "packager/store/values.h"

#include "base/encoding.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/catalog.h"

#include <inttypes.h>

enum { FARTHEST_ALIGNMENT = 1000, FARTHEST_PIXEL = 1000000, MOST_DECIMALS = 18 };
#define MOST_SAMPLES (UINT64_C(1) << 40)

bool kp_is_storable(const char *text)
{
    for (const char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f)
            return false;
    return kp_is_utf8(text, strlen(text));
}

const char *kp_clean_name(const char *name, kp_arena *arena)
{
    kp_buffer composed = {0};
    bool ok = kp_is_storable(name) && kp_append_nfc(&composed, name);
    char *clean = kp_arena_string(arena, kp_buffer_text(&composed));
    kp_buffer_free(&composed);
    for (char *c = clean; *c; c++)
        if (*c == '\\')
            *c = '/';
    clean += strspn(clean, "/");
    if (!ok || !*clean)
        return NULL;
    size_t length = kp_path_tidy(clean);
    bool is_inside =
        !kp_equal(clean, ".") && !kp_equal(clean, "..") && !kp_starts_with(clean, "../");
    return length && length <= KP_LONGEST_NAME && is_inside ? clean : NULL;
}

static bool take_char(const char **at, char wanted)
{
    if (**at != wanted)
        return false;
    ++*at;
    return true;
}

static bool take_whole(const char **at, uint64_t most, uint64_t *number)
{
    const char *start = *at;
    for (*number = 0; kp_is_digit(**at) && *number <= most; ++*at)
        *number = *number * 10 + (uint64_t)(**at - '0');
    return *at > start && *number <= most;
}

static const char *take_fraction(const char **at, uint64_t most, float *number, kp_arena *arena)
{
    bool is_negative = take_char(at, '-');
    uint64_t whole = 0;
    if (!(**at == '.' && kp_is_digit((*at)[1])) && !take_whole(at, most, &whole))
        return NULL;
    size_t count = take_char(at, '.') ? strspn(*at, "0123456789") : 0;
    const char *decimals = *at;
    *at += count;
    while (count && decimals[count - 1] == '0')
        count--;
    if (count > MOST_DECIMALS || (count && whole == most))
        return NULL;
    double part = 0, scale = 1;
    for (size_t i = 0; i < count; i++) {
        part = part * 10 + (decimals[i] - '0');
        scale *= 10;
    }
    is_negative = is_negative && (whole || count);
    *number = (float)(((double)whole + part / scale) * (is_negative ? -1 : 1));
    return kp_arena_format(arena, "%s%" PRIu64 "%s%.*s", is_negative ? "-" : "", whole,
                           count ? "." : "", (int)count, decimals);
}

static const char *read_align(const char *text, float align[2], kp_arena *arena)
{
    const char *x = take_fraction(&text, FARTHEST_ALIGNMENT, &align[0], arena);
    const char *y = x && take_char(&text, ',')
                        ? take_fraction(&text, FARTHEST_ALIGNMENT, &align[1], arena)
                        : NULL;
    return y && !*text ? kp_arena_format(arena, "%s,%s", x, y) : NULL;
}

static bool take_pixels(const char **at, float *pixels, kp_arena *arena)
{
    return take_fraction(at, FARTHEST_PIXEL, pixels, arena) && take_char(at, 'p') &&
           take_char(at, 'x');
}

bool kp_read_pixels(const char *text, float point[2], kp_arena *arena)
{
    return take_pixels(&text, &point[0], arena) && take_char(&text, ',') &&
           take_pixels(&text, &point[1], arena) && !*text;
}

/* The fewest decimals that read back as the nearest float. NULL if it is too far. */
static const char *spell_fraction(float pixels, uint32_t side, kp_arena *arena)
{
    double wanted = (double)pixels / side, magnitude = wanted < 0 ? -wanted : wanted;
    const char *spelt = NULL;
    uint64_t scale = 1;
    for (int decimals = 1; magnitude <= FARTHEST_ALIGNMENT && decimals <= 15; decimals++) {
        scale *= 10;
        uint64_t rounded = (uint64_t)(magnitude * (double)scale * 2 + 1) / 2;
        const char *text = kp_arena_format(arena, "%s%" PRIu64 ".%0*" PRIu64, wanted < 0 ? "-" : "",
                                           rounded / scale, decimals, rounded % scale);
        float read = 0;
        spelt = take_fraction(&text, FARTHEST_ALIGNMENT, &read, arena);
        if (read == (float)wanted)
            break;
    }
    return spelt;
}

const char *kp_pixels_as_fractions(const char *text, uint32_t width, uint32_t height,
                                   kp_arena *arena)
{
    float point[2];
    kp_arena scratch = {0};
    const char *x =
        kp_read_pixels(text, point, &scratch) ? spell_fraction(point[0], width, &scratch) : NULL;
    const char *y = x ? spell_fraction(point[1], height, &scratch) : NULL;
    text = y ? kp_arena_format(arena, "%s,%s", x, y) : NULL;
    kp_arena_free(&scratch);
    return text;
}

static const char *read_cut(const char *text, kp_grid *grid, kp_arena *arena)
{
    uint64_t width, height;
    if (!take_whole(&text, KP_LONGEST_IMAGE_SIDE, &width) ||
        !(take_char(&text, 'x') || take_char(&text, ',')) ||
        !take_whole(&text, KP_LONGEST_IMAGE_SIDE, &height) || *text || !width || !height)
        return NULL;
    grid->width = (uint32_t)width;
    grid->height = (uint32_t)height;
    return kp_arena_format(arena, "%ux%u", grid->width, grid->height);
}

static const char *read_gap(const char *text, uint32_t *gap, kp_arena *arena)
{
    uint64_t number;
    if (!take_whole(&text, KP_LONGEST_IMAGE_SIDE, &number) || *text)
        return NULL;
    *gap = (uint32_t)number;
    return kp_arena_format(arena, "%u", *gap);
}

static const char *read_range(const char *text, uint64_t range[2], kp_arena *arena)
{
    if (!take_whole(&text, MOST_SAMPLES, &range[0]))
        return NULL;
    if (!*text)
        return kp_arena_format(arena, "%" PRIu64, range[0]);
    if (!take_char(&text, ',') || !take_whole(&text, MOST_SAMPLES, &range[1]) || *text ||
        range[1] <= range[0])
        return NULL;
    return kp_arena_format(arena, "%" PRIu64 ",%" PRIu64, range[0], range[1]);
}

static const char *read_color(const char *text, kp_color_key *key, kp_arena *arena)
{
    if (kp_equal(text, "false"))
        return "false";
    take_char(&text, '#');
    if (strlen(text) != 6 || strspn(text, "0123456789abcdefABCDEF") != 6)
        return NULL;
    uint32_t rgb = (uint32_t)strtoul(text, NULL, 16);
    *key = KP_COLOR_KEY(rgb);
    return kp_arena_format(arena, "%06x", rgb);
}

static const char *read_flag(const char *text, bool *flag)
{
    *flag = kp_equal(text, "true");
    return *flag ? "true" : kp_equal(text, "false") ? "false" : NULL;
}

static const char *read_switch(const char *text, kp_switch *setting)
{
    bool is_on;
    text = read_flag(text, &is_on);
    *setting = is_on ? KP_ON : KP_OFF;
    return text;
}

static const char *read_pivot(const char *text, const char **slice, kp_arena *arena)
{
    if (!*text || !kp_is_storable(text))
        return NULL;
    text = kp_arena_string(arena, text);
    *slice = kp_equal(text, "false") ? NULL : kp_equal(text, "true") ? "" : text;
    return text;
}

static const char *read_type(const char *text, uint32_t *type)
{
    const kp_asset_type *named = kp_type_named(text);
    *type = named->number;
    return named->is_importable ? named->name : NULL;
}

const char *kp_read_value(kp_field_kind kind, const char *text, kp_rule *rule, kp_arena *arena)
{
    kp_recipe *recipe = &rule->recipe;
    switch (kind) {
    case KP_FIELD_TYPE:
        return read_type(text, &rule->type);
    case KP_FIELD_CUT:
        return read_cut(text, &recipe->grid, arena);
    case KP_FIELD_MARGIN:
        return read_gap(text, &recipe->grid.margin, arena);
    case KP_FIELD_SPACING:
        return read_gap(text, &recipe->grid.spacing, arena);
    case KP_FIELD_CROP:
        return read_flag(text, &recipe->crop);
    case KP_FIELD_FRAMES:
        text = kp_clean_name(text, arena);
        recipe->frames = text && kp_equal(text, KP_OWN_FRAMES) ? "" : text;
        return text;
    case KP_FIELD_ANIMATIONS:
        return read_flag(text, &recipe->animations);
    case KP_FIELD_PIVOT:
        return read_pivot(text, &recipe->pivot, arena);
    case KP_FIELD_ALIGN:
        return read_align(text, recipe->align, arena);
    case KP_FIELD_PREMULTIPLY:
        return read_flag(text, &recipe->premultiply);
    case KP_FIELD_COLOR_KEY:
        return read_color(text, &recipe->color_key, arena);
    case KP_FIELD_RANGE:
        return read_range(text, recipe->range, arena);
    case KP_FIELD_LOOP:
        return read_flag(text, &recipe->loop);
    case KP_FIELD_LOOP_POINTS:
        return read_flag(text, &recipe->loop_points);
    case KP_FIELD_NEXT:
        recipe->next = kp_clean_name(text, arena);
        return recipe->next;
    case KP_FIELD_IDS:
        return read_switch(text, &rule->ids);
    case KP_FIELD_SCAN:
        return read_switch(text, &rule->scan);
    default:
        return NULL;
    }
}
