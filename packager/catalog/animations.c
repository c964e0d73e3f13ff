#include "packager/catalog/animations.h"

#include "packager/catalog/pieces.h"
#include "packager/catalog/stages.h"

/* Animations may overlap, so a frame may have several of each. */
typedef struct frame_tags {
    kp_strings animations, steps;
} frame_tags;

typedef struct animating {
    kp_catalog *catalog;
    uint32_t image, first_frame; /* assets */
    kp_cut frames;
    frame_tags *tags;
    kp_table names;
    kp_arena scratch;
    kp_diag *diag;
} animating;

static bool tag_animation(animating *a, kp_animation animation)
{
    kp_place place = a->frames.place;
    kp_tag_values tags[] = {{"anim", {&animation.name, 1}, place},
                            {"direction", {&animation.direction, 1}, place},
                            {"repeat", {&animation.repeat, 1}, place}};
    kp_tag_list list = {tags, KP_COUNT(tags) - !animation.repeat[0]};
    return kp_set_tags(a->catalog, (uint32_t)a->catalog->assets.count - 1, &list, a->diag);
}

/* It has a cut of its own, whose pieces are those of the sheet. */
static bool add_animation(animating *a, const kp_animation *animation)
{
    kp_catalog *catalog = a->catalog;
    kp_asset sheet = catalog->assets.items[a->image];
    const char *label = kp_arena_format(&a->scratch, KP_ANIMATION_FOLDER "%s", animation->name);
    uint64_t guid = kea_name_guid(kp_arena_format(&a->scratch, "%s#%s", sheet.name, label));
    uint32_t number = (uint32_t)catalog->cuts.count;
    if (kp_table_add(&a->names, guid, number) != number) {
        kp_fail(a->diag, a->frames.place, "two tags are called '%s'", animation->name);
        return kp_cure(a->diag, "rename one in Aseprite");
    }
    kp_begin_cut(catalog, a->image, guid,
                 (kp_cut){.source = a->frames.source, .place = a->frames.place});
    if (!kp_add_piece(catalog, a->image, (kp_image){0}, label, (kp_frame){0}, a->diag))
        return false;
    catalog->assets.items[catalog->assets.count - 1].type = sheet.type;
    kp_guids *pieces = &catalog->cuts.items[number].pieces;
    kp_indices order = {0};
    kp_play_order(animation, &order);
    pieces->count = 0;
    KP_EACH (frame, &order) {
        KP_PUSH(&a->tags[*frame].animations, animation->name);
        KP_PUSH(&a->tags[*frame].steps, kp_arena_format(&a->scratch, "%zu", pieces->count));
        KP_PUSH(pieces, a->frames.pieces.items[*frame]);
    }
    free(order.items);
    return tag_animation(a, *animation);
}

static bool tag_frame(animating *a, uint32_t frame)
{
    const frame_tags *given = &a->tags[frame];
    kp_tag_values tags[] = {{"anim", given->animations, a->frames.place},
                            {"frame", given->steps, a->frames.place}};
    return !given->steps.count || kp_set_tags(a->catalog, a->first_frame + frame,
                                              &(kp_tag_list){tags, KP_COUNT(tags)}, a->diag);
}

bool kp_add_animations(kp_catalog *catalog, uint32_t image, const kp_animations *animations,
                       kp_diag *diag)
{
    if (!animations->count)
        return true;
    kp_cut frames = *kp_cut_of(catalog, &catalog->assets.items[image]);
    size_t count = frames.pieces.count;
    animating a = {catalog,
                   image,
                   (uint32_t)(catalog->assets.count - count),
                   frames,
                   kp_alloc(count, sizeof(frame_tags)),
                   .diag = diag};
    bool ok = true;
    KP_EACH (animation, animations)
        ok = ok && add_animation(&a, animation);
    for (uint32_t i = 0; i < count; i++) {
        ok = ok && tag_frame(&a, i);
        free(a.tags[i].animations.items);
        free(a.tags[i].steps.items);
    }
    free(a.tags);
    kp_table_free(&a.names);
    kp_arena_free(&a.scratch);
    return ok;
}
