/* The tasks' reports say when the work is done, sooner than Slurm would. Slurm is asked now and
 * then, to learn of tasks that died. Both pauses grow with the wait, to spare the servers. */
#include "packager/farm/waiting.h"

#include "base/clock.h"
#include "base/process.h"
#include "base/threads.h"

enum { NAP_MILLISECONDS = 50, MOST_SILENT_SECONDS = 300 };

static bool fetch_report(void *context, size_t task, unsigned worker)
{
    (void)worker;
    const kp_submission *s = context;
    if (!s->reports[task].is_finished)
        kp_fetch_report(s->watcher, (kp_task_id){s->job->id, (unsigned)task, s->tasks},
                        &s->reports[task]);
    return true;
}

/* Returns whether all have finished. */
static bool fetch_reports(kp_submission *s)
{
    kp_for_each(s->tasks, KP_REMOTE_CONNECTIONS, fetch_report, s);
    uint64_t done = s->total - s->job->runs.count;
    bool all = true;
    for (unsigned i = 0; i < s->tasks; i++) {
        done += s->reports[i].done;
        all = all && s->reports[i].is_finished;
    }
    kp_report_progress(s->progress, "cooking on the farm", done, s->total);
    return all;
}

/* The command's own connection decides, since that is the one which warns. */
static bool has_cache(const kp_submission *s)
{
    if (kp_can_read_remote(s->watcher))
        return true;
    kp_buffer note = {0};
    kp_get_entry(s->remote, s->job->id, &note, NULL);
    kp_buffer_free(&note);
    kp_retry_remote(s->watcher);
    return kp_can_read_remote(s->remote);
}

static bool is_stopped(const kp_submission *s)
{
    return atomic_load(s->stop) || kp_is_cancelled(s->progress);
}

static double clamp(double value, double least, double most)
{
    return value < least ? least : value > most ? most : value;
}

bool kp_wait_for_tasks(kp_submission *s)
{
    double started = kp_seconds(), asked = started, answered = started, next_fetch = started;
    for (; !is_stopped(s); kp_sleep(NAP_MILLISECONDS)) {
        double now = kp_seconds();
        if (now < next_fetch)
            continue;
        /* Slurm is asked first, so that the last report of a task that has ended is not missed. */
        kp_slurm_state state = KP_SLURM_ACTIVE;
        if (now - asked > clamp((now - started) / 10, 1, 30)) {
            state = kp_ask_slurm(&s->slurm, (kp_progress){.cancelled = s->stop});
            asked = kp_seconds();
            answered = state == KP_SLURM_SILENT ? answered : asked;
        }
        if (fetch_reports(s))
            return true;
        if (is_stopped(s) || !has_cache(s) || state == KP_SLURM_ENDED ||
            asked - answered > MOST_SILENT_SECONDS)
            break;
        next_fetch = kp_seconds() + clamp((now - started) / 100, 0.1, 5);
    }
    return false;
}
