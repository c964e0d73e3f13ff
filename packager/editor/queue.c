#include "packager/editor/queue.h"

typedef struct kp_queued {
    kp_task *task;
    void *context;
    struct kp_queued *next;
    bool is_finished, has_run;
} kp_queued;

void kp_open_queue(kp_queue *queue, kp_monitor *monitor)
{
    *queue = (kp_queue){monitor, kp_new_mutex(), kp_new_condition()};
}

void kp_close_queue(kp_queue *queue)
{
    kp_free_condition(queue->finished);
    kp_free_mutex(queue->mutex);
}

bool kp_hand_over(kp_queue *queue, kp_task *task, void *context)
{
    kp_queued *queued = kp_alloc(1, sizeof *queued);
    kp_enter(queue->mutex);
    *queued = (kp_queued){task, context, .is_finished = queue->is_stopped};
    if (!queue->is_stopped) {
        *(queue->first ? &queue->last->next : &queue->first) = queued;
        queue->last = queued;
        kp_wake_monitor(queue->monitor);
    }
    while (!queued->is_finished)
        kp_await(queue->finished, queue->mutex, 60);
    bool has_run = queued->has_run;
    kp_leave(queue->mutex);
    free(queued);
    return has_run;
}

bool kp_run_next_task(kp_queue *queue)
{
    kp_enter(queue->mutex);
    kp_queued *queued = queue->first;
    queue->first = queued ? queued->next : NULL;
    kp_leave(queue->mutex);
    if (!queued)
        return false;
    queued->task(queued->context);
    kp_enter(queue->mutex);
    queued->is_finished = queued->has_run = true;
    kp_notify_all(queue->finished);
    kp_leave(queue->mutex);
    return true;
}

void kp_stop_queue(kp_queue *queue)
{
    kp_enter(queue->mutex);
    queue->is_stopped = true;
    for (; queue->first; queue->first = queue->first->next)
        queue->first->is_finished = true;
    kp_notify_all(queue->finished);
    kp_leave(queue->mutex);
}

bool kp_is_queue_stopped(const kp_queue *queue)
{
    return queue->is_stopped;
}
