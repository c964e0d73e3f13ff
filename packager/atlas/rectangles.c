/* Tries each page in several shapes, by rows and by columns, and keeps the best. */
#include "packager/atlas/skyline.h"

/* Each shape is at least 1/STEPS narrower than the last. The search ends at a page that is full
 * enough. */
enum { STEPS = 48, MOST_SHAPES = 96, ENOUGH_PERCENT = 96 };

typedef struct search {
    kp_supply supplies[2];
    uint32_t side;
    size_t left;
    bool needs_all;
    kp_rectangles trial, best;
    uint64_t best_score;
} search;

kp_rectangle kp_bounds_of(const kp_rectangles *rectangles)
{
    kp_rectangle bounds = {0};
    KP_EACH (one, rectangles) {
        if (one->x + one->width > bounds.width)
            bounds.width = one->x + one->width;
        if (one->y + one->height > bounds.height)
            bounds.height = one->y + one->height;
    }
    return bounds;
}

static uint64_t total_area(const kp_rectangles *rectangles)
{
    uint64_t area = 0;
    KP_EACH (one, rectangles)
        area += kp_area_of(*one);
    return area;
}

/* A page that holds more is better, but waste counts for much more than that. Whole numbers give
 * the same choice on every machine. */
static uint64_t score_of(uint64_t used, uint64_t area)
{
    enum { WEIGHT_OF_WASTE = 6 };
    uint64_t score = used << 6;
    for (int i = 0; area && i < WEIGHT_OF_WASTE; i++)
        score = score * used / area;
    return score + 1;
}

/* Keeps the trial if it is the best so far. Returns whether the search can end. */
static bool judge(search *s, kp_rectangle bounds)
{
    uint64_t used = total_area(&s->trial), score = score_of(used, kp_area_of(bounds));
    uint64_t room = s->trial.count == s->left ? kp_area_of(bounds) : (uint64_t)s->side * s->side;
    /* What fits on one page stays on one. */
    score |= (uint64_t)(s->trial.count == s->left) << 63;
    if (score > s->best_score) {
        kp_rectangles old = s->best;
        s->best = s->trial;
        s->trial = old;
        s->best_score = score;
    }
    return used * 100 >= room * ENOUGH_PERCENT;
}

/* Goes from the widest shape to ever narrower ones. */
static bool try_shapes(search *s, kp_supply *supply, uint32_t across)
{
    for (int shape = 0; shape < MOST_SHAPES && across; shape++) {
        kp_try_page(supply, across, s->side, &s->trial);
        kp_rectangle bounds = kp_bounds_of(&s->trial);
        if (!s->trial.count)
            break;
        if ((!s->needs_all || s->trial.count == s->left) && judge(s, bounds))
            return true;
        across = supply->is_transposed ? bounds.height : bounds.width;
        across -= across / STEPS + 1;
        uint64_t reach = (uint64_t)across * s->side;
        if (s->needs_all ? reach < total_area(&s->best) : across < s->side / 2)
            break;
    }
    return false;
}

static void find_page(search *s, uint32_t across)
{
    s->best.count = s->best_score = 0;
    if (!try_shapes(s, &s->supplies[0], across))
        try_shapes(s, &s->supplies[1], across);
}

static void take_page(search *s, kp_rectangles *rectangles, uint32_t page)
{
    KP_EACH (one, &s->best) {
        rectangles->items[one->page] =
            (kp_rectangle){one->width, one->height, one->x, one->y, page};
        kp_remove_from_supply(&s->supplies[0], one->page);
        kp_remove_from_supply(&s->supplies[1], one->page);
    }
    s->left -= s->best.count;
}

static search begin_search(const kp_rectangles *rectangles, uint32_t side, bool needs_all)
{
    return (search){{kp_make_supply(rectangles, false), kp_make_supply(rectangles, true)},
                    side,
                    rectangles->count,
                    needs_all};
}

static void end_search(search *s)
{
    kp_free_supply(&s->supplies[0]);
    kp_free_supply(&s->supplies[1]);
    free(s->trial.items);
    free(s->best.items);
}

uint32_t kp_fill_pages(kp_rectangles *rectangles, uint32_t side)
{
    search s = begin_search(rectangles, side, false);
    uint32_t pages = 0;
    while (s.left) {
        find_page(&s, side);
        take_page(&s, rectangles, pages++);
    }
    end_search(&s);
    return pages;
}

bool kp_fit_page(kp_rectangles *rectangles, uint32_t side)
{
    uint64_t area = total_area(rectangles);
    if (area > (uint64_t)side * side)
        return false;
    /* Start near a square, so that a few images do not end up in one long row. */
    uint32_t across = 1;
    while (across < side && (uint64_t)across * across < 2 * area)
        across++;
    search s = begin_search(rectangles, side, true);
    find_page(&s, across);
    if (across < side && (!s.best.count || area * 10 < kp_area_of(kp_bounds_of(&s.best)) * 9))
        if (!try_shapes(&s, &s.supplies[0], side))
            try_shapes(&s, &s.supplies[1], side);
    take_page(&s, rectangles, 0);
    end_search(&s);
    return !s.left;
}
