#include "packager/farm/farm.h"

#include "base/stop.h"
#include "base/text.h"
#include "base/threads.h"
#include "packager/farm/inputs.h"
#include "packager/farm/shares.h"
#include "packager/farm/slurm.h"
#include "packager/farm/waiting.h"

/* It gives up after so many jobs in a row that brought no result. */
enum { DEFAULT_TASKS = 64, MOST_FRUITLESS_JOBS = 3 };

#define JOB_IS_WRITTEN "the job is written, and yet to be done"

static void detail_lines(kp_diag *diag, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "\n");
        kp_detail(diag, "%.*s", (int)length, text);
        text += length + (text[length] == '\n');
    }
}

static void print(const kp_farm *farm, kp_diag *warning)
{
    farm->print(warning);
    kp_diag_free(warning);
}

static void take_in_reports(kp_farm *farm, const kp_submission *s)
{
    for (unsigned i = 0; i < s->tasks; i++) {
        const kp_task_report *report = &s->reports[i];
        /* Slurm may have killed a cooker just before its task. */
        if (report->is_finished && !farm->failure.size)
            kp_append_string(&farm->failure, kp_buffer_text(&report->failure));
        if (!report->refusal.size || farm->has_told_refusal)
            continue;
        farm->has_told_refusal = true;
        kp_diag warning = {0};
        kp_warn(&warning, KP_NOWHERE, "task %u of Slurm job %s refused work, which is cooked here",
                i + 1, s->slurm.id);
        detail_lines(&warning, report->refusal.data);
        kp_set_cure(&warning,
                    "give the cluster's nodes the same keapack and tools as this machine");
        print(farm, &warning);
    }
}

typedef struct search {
    const kp_submission *submission;
    uint32_t *owners; /* by run; KP_NONE once it is known to have been dealt with */
} search;

static bool look_for_result(void *context, size_t run, unsigned worker)
{
    (void)worker;
    const search *found = context;
    const kp_submission *s = found->submission;
    kp_buffer note = {0};
    if (s->reports[found->owners[run]].is_finished ||
        kp_get_entry(s->watcher, s->job->runs.items[run].key, &note, NULL))
        found->owners[run] = KP_NONE;
    kp_buffer_free(&note);
    return true;
}

/* Leaves in the job what tasks that ended early did not do. */
static void keep_undone(kp_job *job, const kp_submission *s)
{
    search found = {s, kp_share_out(job, s->tasks)};
    kp_for_each(job->runs.count, KP_REMOTE_CONNECTIONS, look_for_result, &found);
    size_t kept = 0;
    for (size_t i = 0; i < job->runs.count; i++)
        if (found.owners[i] != KP_NONE)
            job->runs.items[kept++] = job->runs.items[i];
    job->runs.count = kept;
    free(found.owners);
}

static void give_up(kp_farm *farm, const kp_job *job, const kp_slurm_job *last)
{
    farm->is_given_up = true;
    kp_diag warning = {0};
    kp_warn(&warning, KP_NOWHERE, "the farm left %zu run%s undone, so the rest is cooked here",
            job->runs.count, kp_plural(job->runs.count));
    kp_detail(&warning, "the tasks of %d Slurm jobs in a row ended early; the last was job %s",
              MOST_FRUITLESS_JOBS, last->id);
    kp_set_cure(&warning, "to see what they print, add --farm-option=--output=task-%%a.log");
    print(farm, &warning);
}

/* A signal must not end this process between the submission and the cancelling. */
static bool submit_and_wait(const kp_farm *farm, kp_submission *s, kp_arena *arena, kp_diag *diag)
{
    s->stop = kp_catch_stop();
    s->watcher = kp_open_remote(farm->remote, (kp_progress){.cancelled = s->stop});
    bool ok = kp_submit_to_slurm(s->job->id, s->tasks, &farm->options, &s->slurm, arena, diag);
    if (ok && !kp_wait_for_tasks(s))
        kp_cancel_in_slurm(&s->slurm);
    kp_release_stop();
    return ok && kp_check_not_cancelled(s->progress, diag);
}

/* A fault of the cache is no error, and the cache itself warns of it. */
static bool run_on_slurm(kp_farm *farm, kp_runner *runner, kp_job *job, kp_diag *diag)
{
    kp_remote *remote = kp_remote_of(runner);
    size_t total = job->runs.count, most = farm->tasks ? farm->tasks : DEFAULT_TASKS;
    kp_diag ignored = {0};
    bool ok = true;
    for (unsigned fruitless = 0;
         ok && job->runs.count && !farm->is_given_up && kp_send_job(remote, job, &ignored);) {
        size_t count = job->runs.count;
        kp_submission s = {job, (unsigned)(count < most ? count : most), remote,
                           kp_options_of(runner)->progress, total};
        s.reports = kp_alloc(s.tasks, sizeof *s.reports);
        ok = submit_and_wait(farm, &s, &job->arena, diag);
        if (ok && kp_can_read_remote(remote)) {
            take_in_reports(farm, &s);
            keep_undone(job, &s);
            fruitless = job->runs.count == count ? fruitless + 1 : 0;
        }
        if (fruitless == MOST_FRUITLESS_JOBS)
            give_up(farm, job, &s.slurm);
        for (unsigned i = 0; i < s.tasks; i++)
            kp_free_task_report(&s.reports[i]);
        free(s.reports);
        kp_close_remote(s.watcher);
    }
    kp_diag_free(&ignored);
    return ok;
}

static bool write_job(kp_farm *farm, kp_remote *remote, kp_job *job, kp_diag *diag)
{
    farm->has_written = kp_send_job(remote, job, diag);
    farm->written = job->id;
    return farm->has_written;
}

static bool cook(kp_delegate *delegate, kp_toolbox *toolbox, const kp_keyed_step *steps,
                 size_t count, kp_diag *diag)
{
    kp_farm *farm = (kp_farm *)delegate;
    kp_remote *remote = kp_remote_of(toolbox->runner);
    if (farm->is_given_up || !kp_can_write_remote(remote))
        return !farm->only_writes || kp_check_remote(remote, diag);
    kp_job job;
    kp_send_inputs(toolbox, steps, count, &job);
    bool ok = farm->only_writes
                  ? write_job(farm, remote, &job, diag) && kp_fail(diag, KP_NOWHERE, JOB_IS_WRITTEN)
                  : run_on_slurm(farm, toolbox->runner, &job, diag);
    kp_free_job(&job);
    return ok;
}

bool kp_check_farm_cache(const kp_remote_settings *remote, kp_diag *diag)
{
    if (!remote) {
        kp_fail(diag, KP_NOWHERE,
                "a farm needs a team's cache, but " KP_REMOTE_VARIABLE " is not set");
        return kp_cure(diag, "set it to an address that every machine of the farm can reach");
    }
    if (remote->is_read_only) {
        kp_fail(diag, KP_NOWHERE, "a farm must write to the team's cache, which is read-only here");
        return kp_cure(diag, "unset " KP_REMOTE_VARIABLE "_READ_ONLY");
    }
    return true;
}

bool kp_open_farm(kp_farm *farm, const kp_remote_settings *remote, kp_diag *diag)
{
    farm->delegate.cook = cook;
    farm->remote = remote;
    return kp_check_farm_cache(remote, diag) && (farm->only_writes || kp_find_slurm(diag));
}

bool kp_name_written_job(kp_farm *farm, kp_job_name *name, kp_diag *diag)
{
    size_t kept = 0;
    KP_EACH (message, &diag->messages) {
        if (kp_equal(message->cause, JOB_IS_WRITTEN))
            diag->errors--;
        else
            diag->messages.items[kept++] = *message;
    }
    diag->messages.count = kept;
    if (!diag->errors && !farm->has_written) {
        kp_remote *remote = kp_open_remote(farm->remote, (kp_progress){0});
        kp_job empty = {0};
        write_job(farm, remote, &empty, diag);
        kp_free_job(&empty);
        kp_close_remote(remote);
    }
    *name = kp_format_job_name(farm->written);
    return !diag->errors;
}

void kp_close_farm(kp_farm *farm, bool has_succeeded)
{
    if (has_succeeded && farm->failure.size) {
        kp_diag warning = {0};
        kp_warn(&warning, KP_NOWHERE, "a cooker failed on the farm, but not on this machine");
        detail_lines(&warning, farm->failure.data);
        kp_set_cure(&warning, "list in `tools` every file of the project that its program needs");
        print(farm, &warning);
    }
    kp_buffer_free(&farm->failure);
}
