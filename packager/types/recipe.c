#include "packager/types/recipe.h"

#include "packager/types/type.h"

#include <string.h>

#define SPAN(first, size) offsetof(kp_recipe, first), size

static const struct field {
    const char *name;
    unsigned bit, replaces;
    size_t offset, size;
} fields[] = {
    {"cut", KP_GIVES_CUT, KP_GIVES_FRAMES, SPAN(grid.width, 2 * sizeof(uint32_t))},
    {"margin", KP_GIVES_MARGIN, 0, SPAN(grid.margin, sizeof(uint32_t))},
    {"spacing", KP_GIVES_SPACING, 0, SPAN(grid.spacing, sizeof(uint32_t))},
    {"crop", KP_GIVES_CROP, 0, SPAN(crop, sizeof(bool))},
    {"frames", KP_GIVES_FRAMES, KP_GIVES_CUT, SPAN(frames, sizeof(const char *))},
    {"align", KP_GIVES_ALIGN, 0, SPAN(align, 2 * sizeof(float))},
    {"premultiply", KP_GIVES_PREMULTIPLY, 0, SPAN(premultiply, sizeof(bool))},
    {"color_key", KP_GIVES_COLOR_KEY, 0, SPAN(color_key, sizeof(kp_color_key))},
    {"range", KP_GIVES_RANGE, 0, SPAN(range, 2 * sizeof(uint64_t))},
    {"loop", KP_GIVES_LOOP, KP_GIVES_NEXT, SPAN(loop, sizeof(bool))},
    {"next", KP_GIVES_NEXT, KP_GIVES_LOOP, SPAN(next, sizeof(const char *))},
    {"loop_points", KP_GIVES_LOOP_POINTS, 0, SPAN(loop_points, sizeof(bool))},
    {"animations", KP_GIVES_ANIMATIONS, 0, SPAN(animations, sizeof(bool))},
    {"pivot", KP_GIVES_PIVOT, 0, SPAN(pivot, sizeof(const char *))},
};

void kp_amend_recipe(kp_recipe *recipe, const kp_recipe *later)
{
    unsigned replaced = later->given;
    for (size_t i = 0; i < KP_COUNT(fields); i++)
        if (later->given & fields[i].bit)
            replaced |= fields[i].replaces;
    for (size_t i = 0; i < KP_COUNT(fields); i++)
        if (replaced & fields[i].bit)
            memcpy((char *)recipe + fields[i].offset, (const char *)later + fields[i].offset,
                   fields[i].size);
    recipe->given = (recipe->given & ~replaced) | later->given;
    if (later->given)
        recipe->place = later->place;
}

const char *kp_misplaced_field(const kp_recipe *recipe, uint32_t type)
{
    unsigned misplaced = recipe->given & ~kp_type_of(type)->fields;
    for (size_t i = 0; i < KP_COUNT(fields); i++)
        if (misplaced & fields[i].bit)
            return fields[i].name;
    return NULL;
}
