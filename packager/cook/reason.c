#include "packager/cook/reason.h"

#include "base/text.h"
#include "packager/action/action.h"
#include "packager/action/facts.h"
#include "packager/action/receipt.h"

/* A step is remembered as short hashes: these, and then the name and bytes of each ingredient. */
enum { INPUT, TOOL, WORDS, INGREDIENTS };

static uint32_t hash_content(kp_runner *runner, const kp_source *source)
{
    kp_digest content = {0};
    kp_diag ignored = {0};
    kp_content_of(runner, source, &content, &ignored);
    kp_diag_free(&ignored);
    return (uint32_t)content.low & ~1u;
}

static const char *compare_ingredients(const kp_cook_step *step, const kp_indices *old,
                                       const kp_indices *now, kp_arena *arena)
{
    kp_table contents = {0};
    for (size_t i = INGREDIENTS; i + 1 < old->count; i += 2)
        kp_table_set(&contents, old->items[i], old->items[i + 1]);
    const char *reason = NULL;
    for (size_t i = 0; !reason && i < step->ingredients.count; i++) {
        const uint32_t *pair = now->items + INGREDIENTS + 2 * i;
        uint32_t content = kp_table_get(&contents, pair[0]);
        if (content != pair[1])
            reason = kp_arena_format(arena, "its ingredient %s %s", step->ingredients.items[i].name,
                                     content == KP_NONE ? "is new" : "has changed");
    }
    kp_table_free(&contents);
    return reason || old->count == now->count ? reason : "it has lost an ingredient";
}

static const char *compare(const kp_cook_step *step, const kp_indices *old, const kp_indices *now,
                           kp_arena *arena)
{
    const char *cooker = step->tool->cooker->name;
    if (old->count < INGREDIENTS)
        return "it is new to the cache";
    if (old->items[INPUT] != now->items[INPUT])
        return step->input.source->product ? "the cooker before has given another result"
                                           : "its file has changed";
    if (old->items[WORDS] != now->items[WORDS])
        return kp_arena_format(arena, "the cooker %s is declared in another way", cooker);
    if (old->items[TOOL] != now->items[TOOL])
        return kp_arena_format(arena, "the program of the cooker %s has changed", cooker);
    const char *reason = compare_ingredients(step, old, now, arena);
    return reason ? reason : KP_LOST_FROM_CACHE;
}

const char *kp_explain_step(kp_runner *runner, const kp_cook_step *step, kp_arena *arena)
{
    kp_indices now = {0};
    KP_PUSH(&now, hash_content(runner, step->input.source));
    KP_PUSH(&now, (uint32_t)step->tool->digest.low);
    KP_PUSH(&now, (uint32_t)step->tool->words.low);
    KP_EACH (file, &step->ingredients) {
        KP_PUSH(&now, (uint32_t)kp_hash(file->name, strlen(file->name)));
        KP_PUSH(&now, hash_content(runner, file->source));
    }
    kp_cached last = kp_swap_note(runner, step->tool->cooker->name, step->asset, now.items,
                                  now.count * sizeof *now.items);
    kp_indices old = {kp_arena_copy(arena, last.note, last.note_size, 1),
                      last.note_size / sizeof *old.items};
    const char *reason = compare(step, &old, &now, arena);
    free(now.items);
    return reason;
}
