/* What is wrong with a server, and how much longer to wait for it. Any thread may call these. */
#pragma once

#include "base/diag.h"

/* Each includes the effects of those before it. */
typedef enum kp_trouble {
    KP_NO_TROUBLE,
    KP_WORTH_A_WARNING,
    KP_NOT_WRITABLE,
    KP_GIVEN_UP,
} kp_trouble;

typedef struct kp_health kp_health;

kp_health *kp_new_health(const char *address);
void kp_free_health(kp_health *health);

kp_trouble kp_worst_trouble(kp_health *health);

/* Only the first of the worst kind is kept. The cause follows the cache's name in a sentence. */
void kp_note_trouble(kp_health *health, kp_trouble trouble, const char *cure, const char *format,
                     ...) KP_PRINTF(4, 5);

/* Time spent waiting uses up an allowance, which answers and bytes restore. All connections share
 * it, so a busy line is not taken for a slow server. The server is given up when none is left. */
void kp_note_wait(kp_health *health, double since, double now);
void kp_note_bytes(kp_health *health, size_t size);
void kp_note_reply(kp_health *health);

/* Counts a request that failed. True once so many have that the server should be given up. */
bool kp_note_failure(kp_health *health);

/* The first adds an error. The second adds a warning, unless it has given that one already. */
void kp_fail_with_trouble(kp_health *health, kp_diag *diag);
void kp_warn_of_trouble(kp_health *health, kp_diag *diag);

void kp_forget_trouble(kp_health *health);
