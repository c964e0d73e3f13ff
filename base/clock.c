#include "base/clock.h"

#include <time.h>

static const int64_t millisecond = 1000000;

int64_t kp_file_clock(void)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME_COARSE, &now);
    return (int64_t)now.tv_sec * 1000 * millisecond + now.tv_nsec;
}

int64_t kp_wait_past(int64_t time)
{
    enum { MOST_NAPS = 25 };
    int64_t now = kp_file_clock();
    for (int naps = MOST_NAPS; naps && now <= time && time - now < naps * millisecond; naps--) {
        nanosleep(&(struct timespec){.tv_nsec = millisecond}, NULL);
        now = kp_file_clock();
    }
    return now;
}

/* A round time betrays a file system that keeps no finer ones; FAT's ticks last two seconds. */
static int64_t tick_of(int64_t time)
{
    return time % (10 * millisecond) == 0 ? 2000 * millisecond : 0;
}

bool kp_is_settled(kp_stamp stamp, int64_t now)
{
    /* Some file systems have no time of change. A modification time may be anything, though. */
    bool just_modified = stamp.modified <= now && stamp.modified >= now - tick_of(stamp.modified);
    return stamp.changed < now - tick_of(stamp.changed) && !just_modified;
}
