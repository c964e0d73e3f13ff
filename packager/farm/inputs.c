#include "packager/farm/inputs.h"

#include "base/loopback.h"
#include "base/path.h"
#include "base/text.h"
#include "base/threads.h"
#include "packager/action/facts.h"
#include "packager/formats/image.h"

/* Starting a cooker counts as so many bytes. */
enum { COST_OF_A_START = 64 << 10, IMAGE_HEADER = 64 << 10 };

typedef struct upload {
    const kp_source *source;
    kp_digest content; /* zero if it is not known */
    uint64_t cost;
    bool is_sent;
} upload;

typedef struct sender {
    kp_toolbox *toolbox;
    kp_job *job;
    KP_ARRAY(upload) uploads; /* by object */
    kp_table by_content, by_cooker;
    kp_pool tool_names;
    kp_mutex *mutex; /* guards `sent` */
    size_t sent;
} sender;

static uint32_t add_upload(sender *s, const kp_source *source, kp_digest content)
{
    KP_PUSH(&s->uploads, (upload){source, content});
    return (uint32_t)s->uploads.count - 1;
}

static kp_job_file add_file(sender *s, const kp_cook_file *file)
{
    kp_digest content = {0};
    kp_diag ignored = {0};
    uint32_t object = KP_NONE;
    if (kp_content_of(s->toolbox->runner, file->source, &content, &ignored))
        object = kp_table_add(&s->by_content, content.low, (uint32_t)s->uploads.count);
    kp_diag_free(&ignored);
    if (object >= s->uploads.count || !kp_same_digest(s->uploads.items[object].content, content))
        object = add_upload(s, file->source, content);
    return (kp_job_file){file->name, object};
}

/* The files of a tool's copy go with the job. A task must have any other itself. */
static void add_tool_file(sender *s, const kp_own_file *file)
{
    kp_arena *arena = &s->job->arena;
    bool is_absolute = kp_is_absolute(kp_path_from_system(arena, file->word));
    kp_source *source = kp_arena_alloc(arena, 1, sizeof *source);
    if (!kp_stays_in_folder(file->name) || kp_look(file->path, &source->stamp) != KP_FILE)
        return;
    source->name = source->path = file->path;
    /* Tool files are added first, so their numbers in the pool are those of their objects. */
    uint32_t object = kp_pool_add(&s->tool_names, file->name, strlen(file->name));
    if (object == s->uploads.count)
        add_upload(s, source, (kp_digest){0});
    else if (!is_absolute)
        return;
    KP_PUSH(&s->job->tool_files, (kp_job_tool_file){{file->name, object},
                                                    file->is_executable,
                                                    is_absolute ? file->word : ""});
}

static void add_cooker(sender *s, const kp_tool *tool)
{
    uint32_t next = (uint32_t)s->job->cookers.count;
    if (kp_table_add(&s->by_cooker, (uintptr_t)tool, next) != next)
        return;
    KP_PUSH(&s->job->cookers, (kp_job_cooker){*tool->cooker, tool->digest});
    KP_EACH (file, &tool->copy.files)
        add_tool_file(s, file);
}

static void add_run(sender *s, const kp_keyed_step *keyed)
{
    const kp_cook_step *step = keyed->step;
    kp_job_run run = {keyed->key, kp_table_get(&s->by_cooker, (uintptr_t)step->tool),
                      .asset = step->asset, .input = add_file(s, &step->input)};
    KP_EACH (file, &step->ingredients)
        KP_PUSH(&run.ingredients, add_file(s, file));
    KP_SETTLE(&s->job->arena, &run.ingredients);
    KP_PUSH(&s->job->runs, run);
}

static bool read_part(void *reader, uint64_t offset, void *bytes, size_t size)
{
    kp_diag ignored = {0};
    bool ok = kp_read_range(reader, offset, bytes, size, &ignored);
    kp_diag_free(&ignored);
    return ok;
}

/* An image takes time by its pixels, however well its file is compressed. */
static uint64_t cost_of(kp_source_reader *reader)
{
    const kp_source *source = reader->source;
    size_t size = source->stamp.size < IMAGE_HEADER ? (size_t)source->stamp.size : IMAGE_HEADER;
    void *start = kp_alloc(size, 1);
    kp_image image;
    kp_diag ignored = {0};
    bool is_image = read_part(reader, 0, start, size) &&
                    kp_measure_image(source->path, start, size, &image, &ignored);
    kp_diag_free(&ignored);
    free(start);
    return is_image ? (uint64_t)image.width * image.height * 4 : source->stamp.size;
}

/* A run whose file is unreadable is left to this machine, which then gives the error. */
static bool send_one(void *context, size_t number, unsigned worker)
{
    (void)worker;
    sender *s = context;
    upload *u = &s->uploads.items[number];
    kp_remote *remote = kp_remote_of(s->toolbox->runner);
    kp_source_reader reader;
    kp_diag ignored = {0};
    bool ok = kp_open_source(&reader, u->source, &ignored) &&
              kp_put_object(remote, (kp_object_bytes){u->source->stamp.size, read_part, &reader},
                            &s->job->objects.items[number]);
    u->cost = ok ? cost_of(&reader) : 0;
    u->is_sent = kp_close_source(&reader, ok, &ignored);
    kp_diag_free(&ignored);
    kp_enter(s->mutex);
    kp_report_progress(kp_options_of(s->toolbox->runner)->progress, "sending to the farm",
                       ++s->sent, s->uploads.count);
    kp_leave(s->mutex);
    return kp_can_write_remote(remote);
}

/* Returns whether all its files were sent. */
static bool add_up_cost(const sender *s, kp_job_run *run)
{
    const upload *input = &s->uploads.items[run->input.object];
    bool is_sent = input->is_sent;
    run->cost = COST_OF_A_START + input->cost;
    KP_EACH (file, &run->ingredients) {
        is_sent = is_sent && s->uploads.items[file->object].is_sent;
        run->cost += s->uploads.items[file->object].cost;
    }
    return is_sent;
}

void kp_send_inputs(kp_toolbox *toolbox, const kp_keyed_step *steps, size_t count, kp_job *job)
{
    *job = (kp_job){0};
    sender s = {toolbox, job, .mutex = kp_new_mutex()};
    for (size_t i = 0; i < count; i++)
        add_cooker(&s, steps[i].step->tool);
    for (size_t i = 0; i < count; i++)
        add_run(&s, &steps[i]);
    KP_SETTLE(&job->arena, &job->tool_files);
    KP_SETTLE(&job->arena, &job->cookers);
    KP_SETTLE(&job->arena, &job->runs);
    job->objects.count = s.uploads.count;
    job->objects.items = kp_arena_alloc(&job->arena, s.uploads.count, sizeof(kp_object));
    kp_for_each(s.uploads.count, KP_REMOTE_CONNECTIONS, send_one, &s);
    size_t kept = 0;
    KP_EACH (run, &job->runs)
        if (add_up_cost(&s, run))
            job->runs.items[kept++] = *run;
    job->runs.count = kept;
    free(s.uploads.items);
    kp_table_free(&s.by_content);
    kp_table_free(&s.by_cooker);
    kp_pool_free(&s.tool_names);
    kp_free_mutex(s.mutex);
}

bool kp_send_job(kp_remote *remote, kp_job *job, kp_diag *diag)
{
    kp_secret salt;
    if (!kp_make_secret(&salt, diag))
        return false;
    job->salt = kp_arena_string(&job->arena, salt.text);
    kp_buffer bytes = {0};
    kp_append_job(&bytes, job);
    job->id = kp_digest_of(bytes.data, bytes.size);
    kp_object object;
    bool ok = kp_put_object_from(remote, bytes.data, bytes.size, &object) &&
              kp_put_entry(remote, job->id, "", 0, &object);
    kp_buffer_free(&bytes);
    return ok || (kp_check_remote(remote, diag) &&
                  kp_fail(diag, KP_NOWHERE, "cannot put the job in the team's cache"));
}
