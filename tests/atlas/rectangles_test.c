#include "packager/atlas/rectangles.h"
#include "tests/support/unit.h"

#include <string.h>

enum { SIDE = 64 };

static uint32_t below(uint32_t limit)
{
    static uint64_t seed = 1;
    return (uint32_t)(next_random(&seed) % limit);
}

static void check_apart(const kp_rectangles *all, uint32_t pages)
{
    bool(*taken)[SIDE][SIDE] = kp_alloc(pages, sizeof *taken);
    KP_EACH (one, all) {
        assert_true(one->page < pages && one->x + one->width <= SIDE &&
                    one->y + one->height <= SIDE);
        for (uint32_t y = one->y; y < one->y + one->height; y++) {
            assert_null(memchr(&taken[one->page][y][one->x], true, one->width));
            memset(&taken[one->page][y][one->x], true, one->width);
        }
    }
    free(taken);
}

static void random_rectangles_never_overlap(void **state)
{
    (void)state;
    int fitted = 0;
    for (int round = 0; round < 200; round++) {
        kp_rectangles all = {0};
        uint32_t widest = 1 + below(SIDE), tallest = 1 + below(SIDE);
        for (uint32_t count = 1 + below(60); count > 0; count--)
            KP_PUSH(&all, (kp_rectangle){1 + below(widest), 1 + below(tallest)});
        check_apart(&all, kp_fill_pages(&all, SIDE));
        if (kp_fit_page(&all, SIDE)) {
            check_apart(&all, 1);
            fitted++;
        }
        free(all.items);
    }
    assert_in_range(fitted, 50, 150);
}

static void tiles_fill_their_pages(void **state)
{
    (void)state;
    kp_rectangles all = {0};
    for (int i = 0; i < 2 * 64 + 6; i++)
        KP_PUSH(&all, (kp_rectangle){8, 8});
    assert_int_equal(kp_fill_pages(&all, SIDE), 3);
    all.count = 6;
    assert_true(kp_fit_page(&all, SIDE));
    assert_int_equal(kp_area_of(kp_bounds_of(&all)), 6 * 8 * 8);
    free(all.items);
}

RUN_TESTS(TEST(random_rectangles_never_overlap), TEST(tiles_fill_their_pages))
