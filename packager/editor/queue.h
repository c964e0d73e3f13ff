/* Tasks that other threads hand to the one that owns the workspace. */
#pragma once

#include "base/threads.h"
#include "packager/live/monitor.h"

typedef struct kp_queue {
    kp_monitor *monitor; /* that the owner waits on */
    kp_mutex *mutex;
    kp_condition *finished;
    struct kp_queued *first, *last;
    bool is_stopped;
} kp_queue;

void kp_open_queue(kp_queue *queue, kp_monitor *monitor);
void kp_close_queue(kp_queue *queue);

/* Waits until the owner has run the task. False if the queue was stopped first. */
bool kp_hand_over(kp_queue *queue, kp_task *task, void *context);

/* These are for the owner. The first gives false if there is no task. */
bool kp_run_next_task(kp_queue *queue);
void kp_stop_queue(kp_queue *queue);
bool kp_is_queue_stopped(const kp_queue *queue);
