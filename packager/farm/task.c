#include "packager/farm/task.h"

#include "base/clock.h"
#include "base/loopback.h"
#include "base/output.h"
#include "base/path.h"
#include "base/process.h"
#include "base/scratch.h"
#include "base/text.h"
#include "base/threads.h"
#include "packager/action/shared.h"
#include "packager/cook/cook.h"
#include "packager/farm/shares.h"

enum { REPORT_SECONDS = 1 };

/* An object of the job, which lies on the disk from its first use to its last. */
typedef struct held {
    kp_source source; /* its name is NULL until it is fetched */
    size_t uses;
    kp_mutex *mutex;
} held;

typedef struct task {
    const kp_task_options *options;
    kp_remote *remote;
    kp_job job;
    const char *folder;
    kp_project project; /* has only the cookers */
    kp_toolbox toolbox;
    const kp_tool **tools; /* by cooker; NULL for one that is refused or not needed */
    held *objects;
    KP_ARRAY(const kp_job_run *) runs;

    kp_mutex *mutex; /* guards the rest */
    kp_task_report report;
    double reported;
    kp_diag *diag;
} task;

static bool fetch_job(task *t)
{
    kp_buffer note = {0}, bytes = {0};
    kp_object object;
    kp_digest id = t->options->id.job;
    bool ok = kp_get_entry(t->remote, id, &note, &object) && object.size &&
              kp_get_object_into(t->remote, object, &bytes) &&
              kp_same_digest(id, kp_digest_of(bytes.data, bytes.size));
    if (!ok && kp_check_remote(t->remote, t->diag)) {
        kp_fail(t->diag, KP_NOWHERE, "the team's cache at %s has no job %s",
                t->options->remote->address, kp_format_job_name(id).text);
        kp_cure(t->diag, "set " KP_REMOTE_VARIABLE " as it was where the job was written");
    }
    ok = ok && kp_parse_job(bytes.data, bytes.size, &t->job, t->diag);
    kp_buffer_free(&note);
    kp_buffer_free(&bytes);
    return ok;
}

/* Keeps the newest message in `text`, unless that has one. */
static void note_first(kp_buffer *text, const kp_diag *diag)
{
    if (text->size || !diag->messages.count)
        return;
    const kp_message *message = &diag->messages.items[diag->messages.count - 1];
    kp_append_string(text, message->cause);
    KP_EACH (detail, &message->details)
        kp_append_format(text, "\n%s", *detail);
}

typedef struct download {
    kp_output output;
    uint64_t size;
    kp_diag *diag;
} download;

static bool write_part(void *context, const void *bytes, size_t size)
{
    download *d = context;
    d->size += size;
    return kp_output_write_at(&d->output, d->size - size, bytes, size, d->diag);
}

static bool fetch_file(const task *t, const kp_job_file *file, const char *path, kp_diag *diag)
{
    download d = {.diag = diag};
    size_t errors = diag->errors;
    if (!kp_output_create(&d.output, path, diag))
        return false;
    kp_object object = t->job.objects.items[file->object];
    bool ok = kp_get_object(t->remote, object, write_part, &d);
    kp_output_close(&d.output);
    if (ok || diag->errors != errors)
        return ok;
    if (d.size == object.size)
        kp_empty_object(t->remote, object);
    kp_fail(diag, KP_NOWHERE, "cannot fetch '%s' from the team's cache", file->name);
    kp_detail(diag, "if it is damaged or has expired, the next job that needs it sends it again");
    return false;
}

static void replace_word(kp_strings *words, const char *old, const char *path)
{
    KP_EACH (word, words)
        *word = kp_equal(*word, old) ? path : *word;
}

static bool fetch_tools(task *t)
{
    kp_arena *arena = &t->job.arena;
    KP_EACH (tool, &t->job.tool_files) {
        const char *path = kp_arena_format(arena, "%s/tools/%s", t->folder, tool->file.name);
        if (kp_look(path, NULL) == KP_ABSENT &&
            (!kp_make_folders(kp_path_folder(arena, path), t->diag) ||
             !fetch_file(t, &tool->file, path, t->diag) ||
             (tool->is_executable && !kp_make_executable(path, t->diag))))
            return false;
        for (size_t i = 0; tool->word[0] && i < t->project.cookers.count; i++) {
            kp_cooker *cooker = &t->project.cookers.items[i];
            replace_word(&cooker->run, tool->word, path);
            replace_word(&cooker->version, tool->word, path);
            replace_word(&cooker->tools, tool->word, path);
        }
    }
    kp_wait_past_recent_writes();
    return true;
}

static void check_tool(task *t, uint32_t number)
{
    const kp_cooker *cooker = &t->project.cookers.items[number];
    const kp_tool *tool = kp_tool_for(&t->toolbox, cooker);
    if (tool->program && kp_same_digest(tool->digest, t->job.cookers.items[number].tool)) {
        t->tools[number] = tool;
        return;
    }
    if (tool->program) {
        kp_fail(t->diag, KP_NOWHERE, "the tool of the cooker '%s' differs from the submitter's",
                cooker->name);
        kp_detail(t->diag, "the task's program is %s", tool->program);
        kp_cure(t->diag, "install the same build of it on both machines");
    } else {
        kp_diag_copy(t->diag, &tool->trouble);
    }
    note_first(&t->report.refusal, t->diag);
}

static void add_use(task *t, const kp_job_file *file)
{
    held *h = &t->objects[file->object];
    if (h->uses++)
        return;
    h->mutex = kp_new_mutex();
    h->source.path = kp_arena_format(&t->job.arena, "%s/%u", t->folder, (unsigned)file->object);
}

static int compare_runs(const void *left, const void *right)
{
    const kp_job_run *const *a = left, *const *b = right;
    return KP_ORDER((*b)->cost, (*a)->cost);
}

/* Takes its share, less the runs whose tools are not the submitter's. */
static void choose_runs(task *t)
{
    uint32_t *owners = kp_share_out(&t->job, t->options->id.count);
    for (size_t i = 0; i < t->job.runs.count; i++) {
        const kp_job_run *run = &t->job.runs.items[i];
        if (owners[i] != t->options->id.index)
            continue;
        if (!t->toolbox.tools || !t->toolbox.tools[run->cooker].is_found)
            check_tool(t, run->cooker);
        if (!t->tools[run->cooker])
            continue;
        KP_PUSH(&t->runs, run);
        add_use(t, &run->input);
        KP_EACH (file, &run->ingredients)
            add_use(t, file);
    }
    KP_SORT(&t->runs, compare_runs);
    free(owners);
}

static bool take_file(const task *t, const kp_job_file *file, kp_cook_file *out, kp_diag *diag)
{
    held *h = &t->objects[file->object];
    kp_enter(h->mutex);
    if (!h->source.name && kp_remove_file(h->source.path, diag) &&
        fetch_file(t, file, h->source.path, diag)) {
        kp_look(h->source.path, &h->source.stamp);
        h->source.name = file->name;
    }
    bool ok = h->source.name != NULL;
    kp_leave(h->mutex);
    *out = (kp_cook_file){file->name, &h->source};
    return ok;
}

static void release_file(const task *t, const kp_job_file *file)
{
    held *h = &t->objects[file->object];
    kp_diag ignored = {0};
    kp_enter(h->mutex);
    if (!--h->uses)
        kp_remove_file(h->source.path, &ignored);
    kp_leave(h->mutex);
    kp_diag_free(&ignored);
}

static bool discard(void *context, const void *bytes, size_t size)
{
    (void)context, (void)bytes, (void)size;
    return true;
}

/* A task that is started again goes on where it was. An entry may have outlived its object. */
static bool has_result(const task *t, const kp_job_run *run)
{
    kp_buffer note = {0};
    kp_object object;
    bool found = kp_get_entry(t->remote, run->key, &note, &object) &&
                 kp_get_object(t->remote, object, discard, NULL);
    kp_buffer_free(&note);
    return found;
}

typedef enum ending { PUBLISHED, COOKER_FAILED, TRANSFER_FAILED } ending;

static ending cook(const task *t, const kp_job_run *run, kp_diag *diag)
{
    size_t count = run->ingredients.count;
    kp_cook_step step = {t->tools[run->cooker], run->asset,
                         .ingredients = {kp_alloc(count, sizeof(kp_cook_file)), count}};
    bool ok = take_file(t, &run->input, &step.input, diag);
    for (size_t i = 0; ok && i < count; i++)
        ok = take_file(t, &run->ingredients.items[i], &step.ingredients.items[i], diag);
    kp_buffer note = {0}, output = {0};
    ending how = TRANSFER_FAILED;
    if (ok && !kp_run_cooker(&step, t->folder, 0, t->options->progress, &output, diag)) {
        how = COOKER_FAILED;
    } else if (ok) {
        kp_append_cooked_note(&note, kp_buffer_text(&output), output.size);
        how = kp_publish_result(t->remote, run->key, &note, &output) ? PUBLISHED : how;
    }
    kp_buffer_free(&note);
    kp_buffer_free(&output);
    free(step.ingredients.items);
    return how;
}

static bool do_run(void *context, size_t number, unsigned worker)
{
    (void)worker;
    task *t = context;
    const kp_job_run *run = t->runs.items[number];
    kp_diag diag = {0};
    ending how = has_result(t, run) ? PUBLISHED : cook(t, run, &diag);
    release_file(t, &run->input);
    KP_EACH (file, &run->ingredients)
        release_file(t, file);
    /* These would point into the task's folder, which is about to be removed. */
    KP_EACH (message, &diag.messages) {
        message->place = KP_NOWHERE;
        message->cure = NULL;
    }
    bool goes_on = !kp_is_cancelled(t->options->progress) && kp_can_write_remote(t->remote);
    kp_enter(t->mutex);
    t->report.done += how == PUBLISHED;
    if (goes_on) {
        note_first(how == COOKER_FAILED ? &t->report.failure : &t->report.refusal, &diag);
        kp_diag_copy(t->diag, &diag);
        kp_report_progress(t->options->progress, "cooking", t->report.done, t->runs.count);
    }
    if (goes_on && number + 1 < t->runs.count && kp_seconds() - t->reported > REPORT_SECONDS) {
        kp_send_report(t->remote, t->options->id, &t->report);
        t->reported = kp_seconds();
    }
    kp_leave(t->mutex);
    kp_diag_free(&diag);
    return goes_on;
}

static bool make_folder(task *t)
{
    kp_arena *arena = &t->job.arena;
    kp_secret name;
    if (!kp_make_secret(&name, t->diag))
        return false;
    t->folder = kp_absolute_path(
        arena, kp_arena_format(arena, "%s/keapack-%.16s", t->options->folder, name.text));
    t->project.location =
        (kp_location){kp_arena_format(arena, "%s/tools/" KP_COPY_ROOT, t->folder), t->folder};
    return kp_make_folders(t->folder, t->diag);
}

static void do_share(task *t)
{
    kp_arena *arena = &t->job.arena;
    KP_EACH (entry, &t->job.cookers)
        KP_PUSH(&t->project.cookers, entry->cooker);
    KP_SETTLE(arena, &t->project.cookers);
    t->tools = kp_arena_alloc(arena, t->job.cookers.count, sizeof(const kp_tool *));
    t->objects = kp_arena_alloc(arena, t->job.objects.count, sizeof *t->objects);
    if (!make_folder(t) || !fetch_tools(t)) {
        note_first(&t->report.refusal, t->diag);
        return;
    }
    kp_sources none = {0};
    kp_runner_options running = {.progress = t->options->progress};
    t->toolbox = (kp_toolbox){&t->project, kp_open_runner(&none, &running)};
    choose_runs(t);
    kp_send_report(t->remote, t->options->id, &t->report);
    t->reported = kp_seconds();
    kp_for_each(t->runs.count, t->options->jobs, do_run, t);
    for (size_t i = 0; i < t->job.objects.count; i++)
        if (t->objects[i].mutex)
            kp_free_mutex(t->objects[i].mutex);
    kp_free_toolbox(&t->toolbox);
    kp_close_runner(t->toolbox.runner);
    free(t->runs.items);
}

bool kp_do_task(const kp_task_options *options, uint64_t *done, kp_diag *diag)
{
    task t = {options, kp_open_remote(options->remote, options->progress), .mutex = kp_new_mutex(),
              .diag = diag};
    size_t errors = diag->errors;
    bool has_job = fetch_job(&t);
    if (has_job)
        do_share(&t);
    else
        note_first(&t.report.refusal, diag);
    /* A task that was stopped does not say that it has finished, so its work is done again. */
    if (kp_check_not_cancelled(options->progress, diag)) {
        t.report.is_finished = true;
        kp_send_report(t.remote, options->id, &t.report);
        if (has_job)
            kp_check_remote(t.remote, diag);
    }
    kp_diag ignored = {0};
    if (t.folder)
        kp_remove_tree(t.folder, &ignored);
    kp_diag_free(&ignored);
    *done = t.report.done;
    kp_free_task_report(&t.report);
    kp_free_mutex(t.mutex);
    kp_free_job(&t.job);
    kp_close_remote(t.remote);
    return diag->errors == errors;
}
