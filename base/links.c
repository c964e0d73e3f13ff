#include "base/links.h"

void kp_add_link(kp_links *links, uint32_t key, uint32_t value)
{
    while (links->first.count <= key)
        KP_PUSH(&links->first, KP_NONE);
    KP_PUSH(&links->links, (kp_link_node){value, links->first.items[key]});
    links->first.items[key] = (uint32_t)links->links.count - 1;
}

void kp_add_link_once(kp_links *links, uint32_t key, uint32_t value)
{
    uint32_t next = (uint32_t)links->links.count;
    if (kp_table_add(&links->pairs, (uint64_t)key << 32 | value, next) == next)
        kp_add_link(links, key, value);
}

void kp_free_links(kp_links *links)
{
    free(links->first.items);
    free(links->links.items);
    kp_table_free(&links->pairs);
    *links = (kp_links){0};
}
