/* Counts of what has passed between this cache and a team's. */
#pragma once

#include <stdint.h>

typedef struct kp_traffic {
    uint64_t hits, misses, stored; /* results */
    uint64_t bytes_fetched, bytes_sent;
} kp_traffic;

/* The totals that are kept in a cache's folder. They are only for show, so nothing here fails. */
kp_traffic kp_read_traffic(const char *folder);
void kp_add_traffic(const char *folder, kp_traffic more);
void kp_clear_traffic(const char *folder);
