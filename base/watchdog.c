#include "base/watchdog.h"

#include "base/memory.h"

#include <pthread.h>
#include <time.h>

enum { SECOND = 1000000000, NAP = SECOND / 20 };

struct kp_watchdog {
    kp_bark *bark;
    void *context;
    pthread_t thread;
    bool has_thread;
    pthread_mutex_t lock; /* guards all below */
    pthread_cond_t stopping;
    bool is_stopped, is_watching;
    clockid_t clock; /* of the thread at work */
    double allowed;
    double start; /* negative until the watchdog has first seen this work */
};

static void look(kp_watchdog *dog)
{
    struct timespec used;
    if (!dog->is_watching || clock_gettime(dog->clock, &used) != 0)
        return;
    double now = (double)used.tv_sec + (double)used.tv_nsec / SECOND;
    if (dog->start < 0)
        dog->start = now;
    if (now - dog->start > dog->allowed)
        dog->bark(dog->context, dog->allowed);
}

static void *patrol(void *argument)
{
    kp_watchdog *dog = argument;
    pthread_mutex_lock(&dog->lock);
    while (!dog->is_stopped) {
        look(dog);
        struct timespec until;
        clock_gettime(CLOCK_MONOTONIC, &until);
        until.tv_sec += (until.tv_nsec + NAP) / SECOND;
        until.tv_nsec = (until.tv_nsec + NAP) % SECOND;
        pthread_cond_timedwait(&dog->stopping, &dog->lock, &until);
    }
    pthread_mutex_unlock(&dog->lock);
    return NULL;
}

kp_watchdog *kp_start_watchdog(kp_bark *bark, void *context)
{
    kp_watchdog *dog = kp_alloc(1, sizeof *dog);
    *dog = (kp_watchdog){.bark = bark, .context = context, .lock = PTHREAD_MUTEX_INITIALIZER};
    pthread_condattr_t steady;
    pthread_condattr_init(&steady);
    pthread_condattr_setclock(&steady, CLOCK_MONOTONIC);
    pthread_cond_init(&dog->stopping, &steady);
    pthread_condattr_destroy(&steady);
    dog->has_thread = pthread_create(&dog->thread, NULL, patrol, dog) == 0;
    return dog;
}

void kp_stop_watchdog(kp_watchdog *dog)
{
    pthread_mutex_lock(&dog->lock);
    dog->is_stopped = true;
    pthread_cond_signal(&dog->stopping);
    pthread_mutex_unlock(&dog->lock);
    if (dog->has_thread)
        pthread_join(dog->thread, NULL);
    pthread_cond_destroy(&dog->stopping);
    pthread_mutex_destroy(&dog->lock);
    free(dog);
}

void kp_watch(kp_watchdog *dog, double seconds)
{
    pthread_mutex_lock(&dog->lock);
    dog->is_watching = pthread_getcpuclockid(pthread_self(), &dog->clock) == 0;
    dog->allowed = seconds;
    dog->start = -1;
    pthread_mutex_unlock(&dog->lock);
}

void kp_allow(kp_watchdog *dog, double seconds)
{
    pthread_mutex_lock(&dog->lock);
    dog->allowed = seconds;
    pthread_mutex_unlock(&dog->lock);
}

void kp_end_watch(kp_watchdog *dog)
{
    pthread_mutex_lock(&dog->lock);
    dog->is_watching = false;
    pthread_mutex_unlock(&dog->lock);
}
