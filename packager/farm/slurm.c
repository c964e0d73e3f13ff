#include "packager/farm/slurm.h"

#include "base/child.h"
#include "base/path.h"
#include "base/process.h"
#include "base/programs.h"
#include "base/text.h"
#include "packager/cook/command.h"

enum { COMMAND_SECONDS = 120, MOST_PRINTED = 16000000 };

#define DIGITS "0123456789"

typedef struct command {
    kp_child child;
    kp_child_result result;
    kp_arena arena;
} command;

static void start(command *c, const char *name, const kp_slurm_job *job)
{
    *c = (command){
        {.has_our_environment = true, .seconds = COMMAND_SECONDS, .most_printed = MOST_PRINTED}};
    const char *program = kp_find_program(&c->arena, name);
    c->child.program = program ? kp_absolute_path(&c->arena, program) : name;
    c->child.folder = kp_absolute_path(&c->arena, ".");
    KP_PUSH(&c->child.words, name);
    if (job && job->cluster)
        KP_PUSH(&c->child.words, kp_arena_format(&c->arena, "--clusters=%s", job->cluster));
}

static bool has_succeeded(const command *c)
{
    return c->result.ending == KP_EXITED && c->result.status == 0;
}

static bool run_quietly(command *c)
{
    kp_diag ignored = {0};
    bool ok = kp_run_child(&c->child, &c->result, &ignored) && has_succeeded(c);
    kp_diag_free(&ignored);
    return ok;
}

static void finish(command *c)
{
    free(c->child.words.items);
    kp_buffer_free(&c->result.printed);
    kp_arena_free(&c->arena);
}

static const char *next_line(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line == '\n');
}

bool kp_find_slurm(kp_diag *diag)
{
    static const char *const names[] = {"sbatch", "squeue", "scancel"};
    kp_arena scratch = {0};
    size_t i = 0;
    while (i < KP_COUNT(names) && kp_find_program(&scratch, names[i]))
        i++;
    kp_arena_free(&scratch);
    if (i == KP_COUNT(names))
        return true;
    kp_fail(diag, KP_NOWHERE, "there is no Slurm cluster here: '%s' is not installed", names[i]);
    return kp_cure(diag, "run this on a machine that can submit jobs, or leave out --farm");
}

/* The address of the cache and its credentials reach a task in its environment, and not here. */
static const char *write_script(kp_digest job, unsigned tasks, kp_arena *arena)
{
    const char *own = kp_own_path(arena);
    kp_buffer text = {0};
    kp_append_string(&text, "--wrap=program=");
    kp_append_shell_word(&text, own ? own : "keapack");
    kp_append_format(&text,
                     "; [ -x \"$program\" ] || program=keapack; exec \"$program\" work %s"
                     " --task \"$SLURM_ARRAY_TASK_ID/%u\" -j \"${SLURM_CPUS_ON_NODE:-1}\"",
                     kp_format_job_name(job).text, tasks);
    const char *script = kp_arena_string(arena, text.data);
    kp_buffer_free(&text);
    return script;
}

/* The line is "ID" or "ID;CLUSTER". Warnings may stand around it. */
static bool find_id(const char *line, kp_slurm_job *job, kp_arena *arena)
{
    for (; *line; line = next_line(line)) {
        size_t digits = strspn(line, DIGITS), length = strcspn(line, "\r\n");
        if (!digits || (digits < length && line[digits] != ';'))
            continue;
        *job = (kp_slurm_job){kp_arena_slice(arena, line, digits)};
        if (digits < length)
            job->cluster = kp_arena_slice(arena, line + digits + 1, length - digits - 1);
        return true;
    }
    return false;
}

bool kp_submit_to_slurm(kp_digest job, unsigned tasks, const kp_strings *options,
                        kp_slurm_job *submitted, kp_arena *arena, kp_diag *diag)
{
    command c;
    start(&c, "sbatch", NULL);
    /* Of two options, the later holds. */
    KP_PUSH(&c.child.words, "--job-name=keapack");
    KP_PUSH(&c.child.words, "--output=/dev/null");
    KP_EACH (option, options)
        KP_PUSH(&c.child.words, *option);
    KP_PUSH(&c.child.words, "--parsable");
    KP_PUSH(&c.child.words, kp_arena_format(&c.arena, "--array=1-%u", tasks));
    KP_PUSH(&c.child.words, write_script(job, tasks, &c.arena));
    bool ok = kp_run_child(&c.child, &c.result, diag);
    if (ok &&
        !(has_succeeded(&c) && find_id(kp_buffer_text(&c.result.printed), submitted, arena))) {
        ok = kp_fail(diag, KP_NOWHERE, "no Slurm cluster took the job: sbatch %s",
                     has_succeeded(&c) ? "gave it no number"
                                       : kp_word_ending(&c.child, &c.result, &c.arena));
        kp_detail_run(&c.child, &c.result, diag);
        kp_cure(diag, "see whether 'sinfo' shows the partition, or leave out --farm");
    }
    finish(&c);
    return ok;
}

/* Any state but these may still lead to work. */
static bool has_ended(const char *state)
{
    static const char *const ends[] = {"BOOT_FAIL", "CANCELLED",     "COMPLETED",
                                       "DEADLINE",  "FAILED",        "NODE_FAIL",
                                       "PREEMPTED", "OUT_OF_MEMORY", "TIMEOUT"};
    for (size_t i = 0; i < KP_COUNT(ends); i++)
        if (kp_starts_with(state, ends[i]))
            return true;
    return false;
}

kp_slurm_state kp_ask_slurm(const kp_slurm_job *job, kp_progress progress)
{
    command c;
    start(&c, "squeue", job);
    c.child.progress = progress;
    KP_PUSH(&c.child.words, "--noheader");
    KP_PUSH(&c.child.words, "--states=all");
    KP_PUSH(&c.child.words, "--format==%T");
    KP_PUSH(&c.child.words, kp_arena_format(&c.arena, "--jobs=%s", job->id));
    bool has_answered = run_quietly(&c);
    const char *line = kp_buffer_text(&c.result.printed);
    /* Slurm forgets a job some minutes after its end. */
    kp_slurm_state state =
        has_answered || strstr(line, "Invalid job id") ? KP_SLURM_ENDED : KP_SLURM_SILENT;
    for (; has_answered && *line; line = next_line(line))
        if (line[0] == '=' && !has_ended(line + 1))
            state = KP_SLURM_ACTIVE;
    finish(&c);
    return state;
}

void kp_cancel_in_slurm(const kp_slurm_job *job)
{
    command c;
    start(&c, "scancel", job);
    KP_PUSH(&c.child.words, job->id);
    run_quietly(&c);
    finish(&c);
}
