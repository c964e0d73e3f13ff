#include "packager/project/recipe.h"

#include "base/path.h"
#include "kea.h"

#include <string.h>

#define SHEETS (1u << KEA_TYPE_SPRITESHEET | 1u << KEA_TYPE_TILESET)
#define IMAGES (SHEETS | 1u << KEA_TYPE_BITMAP | 1u << KEA_TYPE_SPRITE | 1u << KEA_TYPE_TILE)
#define SOUNDS (1u << KEA_TYPE_SOUND)
#define SPAN(first, size) offsetof(kp_recipe, first), size

static const struct field {
    const char *name;
    unsigned bit, replaces, types;
    size_t offset, size;
} fields[] = {
    {"cut", KP_GIVES_CUT, KP_GIVES_FRAMES, SHEETS, SPAN(grid.width, 2 * sizeof(uint32_t))},
    {"margin", KP_GIVES_MARGIN, 0, SHEETS, SPAN(grid.margin, sizeof(uint32_t))},
    {"spacing", KP_GIVES_SPACING, 0, SHEETS, SPAN(grid.spacing, sizeof(uint32_t))},
    {"crop", KP_GIVES_CROP, 0, SHEETS, SPAN(crop, sizeof(bool))},
    {"frames", KP_GIVES_FRAMES, KP_GIVES_CUT, SHEETS, SPAN(frames, sizeof(const char *))},
    {"align", KP_GIVES_ALIGN, 0, IMAGES, SPAN(align, 2 * sizeof(float))},
    {"premultiply", KP_GIVES_PREMULTIPLY, 0, IMAGES, SPAN(premultiply, sizeof(bool))},
    {"color_key", KP_GIVES_COLOR_KEY, 0, IMAGES, SPAN(color_key, sizeof(kp_color_key))},
    {"range", KP_GIVES_RANGE, 0, SOUNDS, SPAN(range, 2 * sizeof(uint64_t))},
    {"loop", KP_GIVES_LOOP, KP_GIVES_NEXT, SOUNDS, SPAN(loop, sizeof(bool))},
    {"next", KP_GIVES_NEXT, KP_GIVES_LOOP, SOUNDS, SPAN(next, sizeof(const char *))},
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

unsigned kp_fields_of(uint32_t type)
{
    unsigned bits = 0;
    for (size_t i = 0; i < KP_COUNT(fields); i++)
        if (fields[i].types & 1u << type)
            bits |= fields[i].bit;
    return bits;
}

const char *kp_misplaced_field(const kp_recipe *recipe, uint32_t type)
{
    for (size_t i = 0; i < KP_COUNT(fields); i++)
        if ((recipe->given & fields[i].bit) && !(fields[i].types & 1u << type))
            return fields[i].name;
    return NULL;
}

const char *kp_next_sound(const kp_recipe *recipe, kp_arena *arena)
{
    char *name = kp_arena_string(arena, recipe->next + strspn(recipe->next, "/"));
    kp_path_tidy(name);
    return name;
}
