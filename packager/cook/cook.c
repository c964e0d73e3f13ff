#include "packager/cook/cook.h"

#include "base/clock.h"
#include "base/text.h"
#include "packager/action/action.h"
#include "packager/action/content.h"
#include "packager/action/facts.h"
#include "packager/cook/reason.h"
#include "packager/formats/bytes.h"
#include "packager/kea/content_digest.h"

/* The kind of action. It names the layout of the note, which other builds of keapack read too. */
#define KIND "cooker 1"

typedef struct output {
    kp_product product; /* first, so that it leads back here */
    kp_source source;
    kp_cook_step step;
    kp_digest settings;
    kp_result_id id;
    const kp_toolbox *toolbox;
} output;

/* One step of every job that has so many. */
typedef struct stage {
    kp_toolbox *toolbox;
    KP_ARRAY(kp_cook_job *) jobs;
    KP_ARRAY(output *) outputs;
} stage;

static bool run_step(const output *o, unsigned pass, kp_buffer *out, kp_diag *diag)
{
    return kp_run_cooker(&o->step, o->toolbox->project->location.state, pass,
                         kp_options_of(o->toolbox->runner)->progress, out, diag);
}

/* `out` gets the same bytes as the output has, or else this fails. */
static bool cook_again(const output *o, unsigned pass, kp_buffer *out, kp_diag *diag)
{
    size_t start = out->size;
    if (!run_step(o, pass, out, diag))
        return false;
    if (kp_same_digest(kp_digest_content(kp_buffer_text(out) + start, out->size - start),
                       o->product.content))
        return true;
    const kp_cooker *cooker = o->step.tool->cooker;
    kp_fail(diag, cooker->place, "the cooker '%s' gave two different results for '%s'",
            cooker->name, o->step.asset);
    return kp_cure(diag, "keep the time, the folder's path and random numbers out of its output");
}

static bool read_output(const kp_product *product, kp_buffer *out, kp_diag *diag)
{
    const output *o = (const output *)product;
    return kp_read_result_blob(o->toolbox->runner, o->id, out) || cook_again(o, 0, out, diag);
}

static bool describe(void *context, size_t number, kp_action *action)
{
    const output *o = ((const stage *)context)->outputs.items[number];
    const kp_source *input = o->step.input.source;
    *action = (kp_action){input,
                          o->step.asset,
                          o->step.tool->digest,
                          o->settings,
                          .slot = (uint32_t)o->step.tool->words.low,
                          .cost = KP_SLOW_COST + input->stamp.size,
                          .is_shared = true};
    return true;
}

void kp_append_cooked_note(kp_buffer *note, const void *bytes, size_t size)
{
    kp_store_digest(kp_append_zeros(note, sizeof(kp_digest)), kp_digest_content(bytes, size));
}

static bool delegate(void *context, const kp_missing *missing, size_t count, kp_diag *diag)
{
    const stage *r = context;
    kp_keyed_step *steps = kp_alloc(count, sizeof *steps);
    for (size_t i = 0; i < count; i++)
        steps[i] = (kp_keyed_step){&r->outputs.items[missing[i].number]->step, missing[i].key};
    bool ok = r->toolbox->delegate->cook(r->toolbox->delegate, r->toolbox, steps, count, diag);
    free(steps);
    return ok;
}

static kp_outcome run(kp_call *call, kp_diag *diag)
{
    const output *o = ((const stage *)call->context)->outputs.items[call->number];
    if (kp_options_of(call->runner)->never_cooks) {
        kp_fail(diag, KP_NOWHERE, "'%s' is yet to be cooked", o->step.input.name);
        return KP_STOPPED;
    }
    size_t start = call->blob.size;
    if (!run_step(o, 0, &call->blob, diag))
        return kp_is_cancelled(kp_options_of(call->runner)->progress) ? KP_STOPPED : KP_FAILED;
    kp_append_cooked_note(&call->note, kp_buffer_text(&call->blob) + start,
                          call->blob.size - start);
    call->reason = kp_explain_step(call->runner, &o->step, &call->arena);
    return KP_SUCCEEDED;
}

static kp_outcome run_to_compare(kp_call *call, kp_diag *diag)
{
    kp_buffer bytes = {0};
    bool ok =
        cook_again(((const stage *)call->context)->outputs.items[call->number], 1, &bytes, diag);
    kp_buffer_free(&bytes);
    return ok ? KP_SUCCEEDED : KP_FAILED;
}

static kp_digest digest_step(kp_runner *runner, const kp_cook_step *step)
{
    kp_digest digest = step->tool->words;
    kp_indices handles = {0};
    kp_digest_add_string(&digest, step->input.name);
    KP_EACH (file, &step->ingredients) {
        kp_digest_add_string(&digest, file->name);
        KP_PUSH(&handles, file->source->handle);
    }
    kp_digest contents = kp_digest_contents(runner, &handles);
    KP_DIGEST_VALUE(&digest, contents);
    free(handles.items);
    return digest;
}

/* One error says that a tool is absent, however many jobs need it. */
static void add_job(stage *r, kp_cook_job *job, size_t step, kp_table *absent, kp_arena *arena)
{
    const kp_cooker *cooker = job->cookers.items[step];
    const kp_tool *tool = kp_tool_for(r->toolbox, cooker);
    const kp_source *input = job->output;
    job->output = NULL;
    if (!tool->program) {
        uint32_t number = (uint32_t)absent->count;
        if (kp_table_add(absent, (uintptr_t)cooker, number) == number) {
            kp_diag_copy(&job->failure, &tool->trouble);
            kp_detail(&job->failure, "it is needed to cook '%s'", job->source->name);
        }
        return;
    }
    output *o = kp_arena_alloc(arena, 1, sizeof *o);
    o->toolbox = r->toolbox;
    o->step = (kp_cook_step){tool, job->source->name, {input->name, input}, job->ingredients};
    o->settings = digest_step(r->toolbox->runner, &o->step);
    o->source = *input;
    o->source.name = kp_cooked_name(input->name, cooker, arena);
    o->source.product = &o->product;
    KP_PUSH(&r->jobs, job);
    KP_PUSH(&r->outputs, o);
}

/* Leaves in the stage only the jobs that have succeeded. */
static bool run_stage(stage *r, kp_diag *diag)
{
    kp_batch batch = {KIND,         KP_COOKING,           "cooking", .count = r->jobs.count,
                      .context = r, .describe = describe, .run = run};
    batch.shared_note_size = sizeof(kp_digest);
    batch.never_waits = kp_options_of(r->toolbox->runner)->never_cooks;
    batch.delegate = r->toolbox->delegate && !batch.never_waits ? delegate : NULL;
    kp_results results;
    bool ok = kp_run_actions(r->toolbox->runner, &batch, &results, diag);
    size_t kept = 0;
    for (size_t i = 0; ok && i < batch.count; i++) {
        kp_cook_job *job = r->jobs.items[i];
        output *o = r->outputs.items[i];
        kp_result result = kp_result_of(&results, i);
        if (!kp_report_result(&result, &job->failure))
            continue;
        o->id = kp_identify_result(r->toolbox->runner, &batch, &results, i);
        o->product = (kp_product){kp_load_digest(result.note), read_output};
        o->source.stamp = (kp_stamp){result.blob_size};
        job->output = &o->source;
        r->jobs.items[kept] = job;
        r->outputs.items[kept++] = o;
    }
    r->jobs.count = r->outputs.count = kept;
    kp_free_results(&results);
    return ok;
}

/* The pause shows up a cooker that writes the time in whole seconds. */
static bool compare_stage(stage *r, kp_diag *diag)
{
    kp_batch batch = {
        "cooker again",         KP_UNLISTED,  "cooking again",      .always_runs = true,
        .count = r->jobs.count, .context = r, .describe = describe, .run = run_to_compare};
    kp_results results;
    kp_sleep(1000);
    bool ok = kp_run_actions(r->toolbox->runner, &batch, &results, diag);
    for (size_t i = 0; ok && i < batch.count; i++) {
        kp_result result = kp_result_of(&results, i);
        if (!kp_report_result(&result, &r->jobs.items[i]->failure))
            r->jobs.items[i]->output = NULL;
    }
    kp_free_results(&results);
    return ok;
}

bool kp_cook_all(kp_toolbox *toolbox, kp_cook_job *jobs, size_t count, kp_arena *arena,
                 kp_diag *diag)
{
    size_t steps = 0;
    for (size_t i = 0; i < count; i++) {
        jobs[i].output = jobs[i].source;
        steps = jobs[i].cookers.count > steps ? jobs[i].cookers.count : steps;
    }
    stage r = {toolbox};
    kp_table absent = {0};
    bool ok = true;
    for (size_t step = 0; ok && step < steps; step++) {
        r.jobs.count = r.outputs.count = 0;
        for (size_t i = 0; i < count; i++)
            if (jobs[i].output && step < jobs[i].cookers.count)
                add_job(&r, &jobs[i], step, &absent, arena);
        ok = run_stage(&r, diag) &&
             (!toolbox->cooks_twice || !r.jobs.count || compare_stage(&r, diag));
    }
    kp_table_free(&absent);
    free(r.jobs.items);
    free(r.outputs.items);
    return ok;
}
