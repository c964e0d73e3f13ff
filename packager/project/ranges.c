#include "packager/project/ranges.h"

#include "base/text.h"

/* Leaves `*number` alone if there is no digit. One that is too large counts as the largest. */
static bool take_number(const char **at, uint64_t *number)
{
    if (!kp_is_digit(**at))
        return false;
    for (*number = 0; kp_is_digit(**at); ++*at)
        *number = *number < UINT64_MAX / 10 ? *number * 10 + (uint64_t)(**at - '0') : UINT64_MAX;
    return true;
}

bool kp_looks_like_ranges(const char *text)
{
    return !text[strspn(text, "0123456789.,-: ")] && strpbrk(text, "0123456789") &&
           strpbrk(text, ".,-:");
}

bool kp_read_ranges(const char *text, kp_number_ranges *ranges, kp_arena *arena)
{
    kp_number_range *items = kp_arena_alloc(arena, strlen(text) / 2 + 1, sizeof *items);
    *ranges = (kp_number_ranges){items};
    do {
        kp_number_range range = {0};
        if (!take_number(&text, &range.first))
            return false;
        range.last = range.first;
        if (kp_starts_with(text, "..")) {
            text += 2;
            range.last = UINT64_MAX;
            take_number(&text, &range.last);
        }
        if (range.last < range.first || (*text && *text != ','))
            return false;
        items[ranges->count++] = range;
    } while (*text++);
    return true;
}

bool kp_ranges_hold(kp_number_ranges ranges, const char *digits)
{
    uint64_t number = 0;
    take_number(&digits, &number);
    for (size_t i = 0; i < ranges.count; i++)
        if (ranges.items[i].first <= number && number <= ranges.items[i].last)
            return true;
    return false;
}
