#include "base/clock.h"

static const int64_t millisecond = 1000000;

/* The longest, in milliseconds: of the system's own clock, and of FAT's. */
enum { FINE_TICK = 25, COARSE_TICK = 2000 };

static int64_t wait_past(int64_t time, int64_t most_milliseconds)
{
    int64_t now = kp_file_clock();
    for (int64_t left = most_milliseconds; left && now <= time && time - now < left * millisecond;
         left--) {
        kp_sleep(1);
        now = kp_file_clock();
    }
    return now;
}

int64_t kp_wait_past(int64_t time)
{
    return wait_past(time, FINE_TICK);
}

/* Newer kernels may give a file the exact time, which can be a whole tick ahead of the clock. */
void kp_wait_past_recent_writes(void)
{
    kp_wait_past(kp_wait_past(kp_file_clock()));
}

/* A round time indicates a file system that keeps no finer ones. */
static int64_t tick_of(int64_t time)
{
    return time % (10 * millisecond) == 0 ? COARSE_TICK * millisecond : 0;
}

/* A time in the future was set by hand or by another machine's clock: waiting would not help. */
static int64_t end_of_tick(int64_t time, int64_t now)
{
    return time < now + FINE_TICK * millisecond ? time + tick_of(time) : 0;
}

int64_t kp_settling_time(kp_stamp stamp, int64_t now)
{
    int64_t changed = end_of_tick(stamp.changed, now), modified = end_of_tick(stamp.modified, now);
    return changed > modified ? changed : modified;
}

int64_t kp_wait_to_settle(int64_t time)
{
    return wait_past(time, COARSE_TICK + 2 * FINE_TICK);
}

bool kp_is_settled(kp_stamp stamp, int64_t now)
{
    /* Some file systems have no time of change. A modification time may be anything, though. */
    bool just_modified = stamp.modified <= now && stamp.modified >= now - tick_of(stamp.modified);
    return stamp.changed < now - tick_of(stamp.changed) && !just_modified;
}
