/* Many short lists of numbers, each under a number, to look a relation up backwards. A zeroed one
 * is empty. */
#pragma once

#include "base/table.h"

typedef struct kp_link_node {
    uint32_t value, next;
} kp_link_node;

typedef struct kp_links {
    kp_indices first; /* by key */
    KP_ARRAY(kp_link_node) links;
    kp_table pairs; /* those that kp_add_link_once added */
} kp_links;

void kp_add_link(kp_links *links, uint32_t key, uint32_t value);

/* The same, unless this function has added the pair before. */
void kp_add_link_once(kp_links *links, uint32_t key, uint32_t value);
void kp_free_links(kp_links *links);

static inline const kp_link_node *kp_link_at(const kp_links *links, uint32_t index)
{
    return index == KP_NONE ? NULL : &links->links.items[index];
}

/* Declares `link`, which points at each of the key's in turn. None may be added meanwhile. */
#define KP_EACH_LINK(link, all, key)                                                               \
    for (const kp_link_node *link =                                                                \
             kp_link_at(all, (key) < (all)->first.count ? (all)->first.items[key] : KP_NONE);      \
         link; (link) = kp_link_at(all, (link)->next))
