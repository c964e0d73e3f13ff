/* When a stamp may stand for a file's contents. File times advance in ticks, so two writes within
 * one tick leave one stamp. Only bytes read after that tick has ended are sure to belong to it. */
#pragma once

#include "base/files.h"

/* The time that a file written now would get, in nanoseconds. */
int64_t kp_file_clock(void);

/* A signal may end it early. */
void kp_sleep(unsigned milliseconds);

/* Waits out the tick of `time`, if that takes only a moment. Returns kp_file_clock. */
int64_t kp_wait_past(int64_t time);

/* Waits out the ticks of all that was written so far. */
void kp_wait_past_recent_writes(void);

/* When the stamp's tick ends. */
int64_t kp_settling_time(kp_stamp stamp, int64_t now);

/* Waits for such a time, which takes up to two seconds. Returns kp_file_clock. */
int64_t kp_wait_to_settle(int64_t time);

/* Whether every write from `now` on must give the file another stamp. */
bool kp_is_settled(kp_stamp stamp, int64_t now);
