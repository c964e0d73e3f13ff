/* Finds the few selectors, among many, that may match a name. It never says that one does. */
#pragma once

#include "packager/project/project.h"

/* These give NULL for a short list, where trying each is as quick. The first numbers the selectors.
 * The second numbers `count` structs that lie `stride` bytes apart, and each hold a selection. */
const kp_selector_index *kp_index_selection(const kp_selection *selection, kp_arena *arena);
const kp_selector_index *kp_index_selections(const kp_selection *first, size_t count, size_t stride,
                                             kp_arena *arena);

/* The numbers that are worth trying. */
typedef struct kp_shortlist {
    const kp_selector_index *index; /* NULL if all are */
    size_t count;
    kp_indices numbers;
} kp_shortlist;

/* Of `total` numbers, those for a name. More names, and the GUIDs of tags, may be added. */
kp_shortlist kp_shortlist_for(const kp_selector_index *index, size_t total, const char *name);
void kp_shortlist_name(kp_shortlist *list, const char *name);
void kp_shortlist_tag(kp_shortlist *list, uint64_t guid);

/* They ascend, for `position` from 0 up to `list->count`. */
static inline size_t kp_shortlisted(const kp_shortlist *list, size_t position)
{
    return list->index ? list->numbers.items[position] : position;
}

static inline void kp_free_shortlist(kp_shortlist *list)
{
    free(list->numbers.items);
}
