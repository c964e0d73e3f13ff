#include "base/stop.h"

#include "base/memory.h"

#include <signal.h>

static const int stop_signals[] = {SIGINT, SIGTERM, SIGHUP};
static struct sigaction before[KP_COUNT(stop_signals)];
static atomic_int caught_signal;
static atomic_bool is_asked;

static void note_signal(int number)
{
    caught_signal = number;
    is_asked = true;
}

const atomic_bool *kp_catch_stop(void)
{
    for (size_t i = 0; i < KP_COUNT(stop_signals); i++)
        if (sigaction(stop_signals[i], NULL, &before[i]) == 0 && before[i].sa_handler != SIG_IGN)
            sigaction(stop_signals[i],
                      &(struct sigaction){.sa_handler = note_signal, .sa_flags = SA_RESTART}, NULL);
    return &is_asked;
}

void kp_release_stop(void)
{
    for (size_t i = 0; i < KP_COUNT(stop_signals); i++)
        sigaction(stop_signals[i], &before[i], NULL);
    if (is_asked)
        raise(caught_signal);
}
