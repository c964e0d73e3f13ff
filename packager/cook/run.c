#include "packager/cook/run.h"

#include "base/lock.h"
#include "base/output.h"
#include "base/path.h"
#include "base/scratch.h"
#include "base/text.h"
#include "packager/cook/command.h"

#include <inttypes.h>

enum { MOST_PRINTED = 16000000, COPY_SIZE = 1 << 20, FOLDERS_A_ROUND = 1000000 };

typedef struct run {
    const kp_cook_step *step;
    const char *top;    /* holds all runs' folders */
    const char *folder; /* holds "work" and "home" */
    const char *out;    /* the output's name in "work" */
    kp_lock lock;
    kp_child child;
    kp_child_result result;
    kp_arena arena;
} run;

const char *kp_cooked_name(const char *name, const kp_cooker *cooker, kp_arena *arena)
{
    return cooker->ext
               ? kp_arena_join(arena, name, (size_t)(kp_path_extension(name) - name), cooker->ext)
               : kp_arena_string(arena, name);
}

/* Letter case is ignored, as some disks do. */
static bool is_taken(const kp_cook_step *step, const char *name)
{
    KP_EACH (file, &step->ingredients)
        if (kp_equal_folded(file->name, name))
            return true;
    return kp_equal_folded(step->input.name, name);
}

static const char *name_output(run *r)
{
    const char *name = kp_cooked_name(r->step->input.name, r->step->tool->cooker, &r->arena);
    while (is_taken(r->step, name)) {
        const char *extension = kp_path_extension(name);
        name = kp_arena_format(&r->arena, "%.*s.out%s", (int)(extension - name), name, extension);
    }
    return name;
}

/* Folders are numbered, and each has a lock. So the next run clears away what a killed one left. */
static bool take_folder(run *r, unsigned round, kp_diag *diag)
{
    if (!kp_make_folders(r->top, diag) ||
        !kp_open_lock_file(&r->lock, kp_path_join(&r->arena, r->top, "lock"), diag))
        return false;
    uint64_t number = (uint64_t)round * FOLDERS_A_ROUND;
    for (bool is_mine = false; !is_mine;)
        if (!kp_try_lock_byte(&r->lock, ++number, &is_mine, diag))
            return false;
    r->folder = kp_arena_format(&r->arena, "%s/%" PRIu64, r->top, number);
    return kp_remove_tree(r->folder, diag) &&
           kp_make_folders(kp_path_join(&r->arena, r->folder, "home"), diag);
}

static const char *in_work(run *r, const char *name)
{
    return kp_arena_format(&r->arena, "%s/work/%s", r->folder, name);
}

/* A copy and not a link, so that a cooker which writes to its input harms nothing. */
static bool copy_in(run *r, const kp_cook_file *file, kp_diag *diag)
{
    const char *path = in_work(r, file->name);
    uint64_t size = file->source->stamp.size;
    kp_source_reader reader;
    kp_output output;
    if (!kp_make_folders(kp_path_folder(&r->arena, path), diag) ||
        !kp_output_create(&output, path, diag))
        return false;
    char *block = kp_alloc(size < COPY_SIZE ? (size_t)size : COPY_SIZE, 1);
    bool ok = kp_open_source(&reader, file->source, diag);
    for (uint64_t at = 0; ok && at < size; at += COPY_SIZE) {
        size_t length = size - at < COPY_SIZE ? (size_t)(size - at) : COPY_SIZE;
        ok = kp_read_range(&reader, at, block, length, diag) &&
             kp_output_write_at(&output, at, block, length, diag);
    }
    ok = kp_close_source(&reader, ok, diag);
    kp_output_close(&output);
    kp_fix_file_time(path);
    free(block);
    return ok;
}

static bool lay_out(run *r, kp_diag *diag)
{
    bool ok = copy_in(r, &r->step->input, diag);
    KP_EACH (file, &r->step->ingredients)
        ok = ok && (kp_equal_folded(file->name, r->step->input.name) || copy_in(r, file, diag));
    return ok;
}

static void describe_child(run *r, kp_progress progress)
{
    const kp_tool *tool = r->step->tool;
    free(r->child.words.items);
    free(r->child.environment.items);
    r->child = (kp_child){tool->runs,
                          .folder = kp_path_join(&r->arena, r->folder, "work"),
                          .seconds = tool->cooker->seconds,
                          .most_printed = MOST_PRINTED,
                          .watched_file = in_work(r, r->out),
                          .largest_file = KP_LARGEST_COOKED_FILE,
                          .progress = progress};
    KP_EACH (word, &tool->cooker->run) {
        const char *path = kp_tool_word(tool, *word);
        KP_PUSH(&r->child.words,
                path != *word ? path
                              : kp_fill_in_word(path, r->step->input.name, r->out, &r->arena));
    }
    kp_add_cooker_environment(&r->child.environment, tool->cooker,
                              kp_path_join(&r->arena, r->folder, "home"), &r->arena);
}

/* NULL if all went well. */
static const char *find_fault(run *r)
{
    kp_stamp stamp;
    bool has_exited = r->result.ending == KP_EXITED && r->result.status == 0;
    bool is_file = kp_look(r->child.watched_file, &stamp) == KP_FILE;
    if (has_exited && is_file && stamp.size > r->child.largest_file)
        r->result.ending = KP_WROTE_TOO_MUCH;
    if (r->result.ending != KP_EXITED || !has_exited)
        return kp_word_ending(&r->child, &r->result, &r->arena);
    if (!is_file || kp_is_link(r->child.watched_file))
        return kp_arena_format(&r->arena, "did not write the file '%s'", r->out);
    if (!stamp.size && r->step->input.source->stamp.size)
        return kp_arena_format(&r->arena, "left '%s' empty", r->out);
    return NULL;
}

static const char *kept_folder(run *r)
{
    kp_digest digest = {0};
    kp_digest_add_string(&digest, r->step->asset);
    kp_digest_add_string(&digest, r->step->tool->cooker->name);
    return kp_arena_format(&r->arena, "%s/failed/%08" PRIx32, r->top, (uint32_t)digest.low);
}

/* The cooker may have spoilt its inputs, so they are laid out afresh. */
static bool keep_folder(run *r)
{
    kp_diag ignored = {0};
    const char *kept = kept_folder(r);
    bool ok = kp_remove_tree(r->child.folder, &ignored) && lay_out(r, &ignored) &&
              kp_replace_tree(r->folder, kept, &ignored);
    kp_diag_free(&ignored);
    return ok;
}

static bool fail(run *r, const char *fault, kp_diag *diag)
{
    const kp_cooker *cooker = r->step->tool->cooker;
    kp_fail(diag, KP_IN(r->step->input.source->path), "cannot cook '%s': the cooker '%s' %s",
            r->step->asset, cooker->name, fault);
    kp_detail_run(&r->child, &r->result, diag);
    if (r->result.ending == KP_TIMED_OUT)
        kp_detail(diag, "if it only needs more time, raise `seconds` (%s:%u)", cooker->place.file,
                  cooker->place.line);
    const char *unlisted = r->step->tool->unlisted;
    if (unlisted && !is_taken(r->step, unlisted))
        kp_detail(diag, "it runs in a folder of its own, so add '%s' to its `tools` (%s:%u)",
                  unlisted, cooker->place.file, cooker->place.line);
    else
        kp_detail_copy(r->step->tool, diag);
    if (!keep_folder(r))
        return false;
    const char *own = r->folder;
    r->folder = kept_folder(r);
    describe_child(r, r->child.progress);
    r->folder = own;
    kp_buffer command = {0};
    kp_append_child_command(&command, &r->child);
    kp_cure(diag, "to run it again by hand: %s", command.data);
    kp_buffer_free(&command);
    return false;
}

static bool cook(run *r, kp_progress progress, kp_buffer *out, kp_diag *diag)
{
    r->out = name_output(r);
    describe_child(r, progress);
    if (!lay_out(r, diag) || !kp_run_child(&r->child, &r->result, diag) ||
        !kp_check_not_cancelled(progress, diag))
        return false;
    const char *fault = find_fault(r);
    if (fault)
        return fail(r, fault, diag);
    if (!kp_is_tool_unchanged(r->step->tool)) {
        kp_fail(diag, KP_IN(r->step->tool->program), "this changed while it was cooking '%s'",
                r->step->asset);
        if (r->step->tool->files.count > 1)
            kp_detail(diag, "or else one of its `tools` did, or a file that `run` names");
        return kp_cure(diag, "run keapack again");
    }
    return kp_read_file(r->child.watched_file, NULL, out, diag) &&
           kp_remove_tree(kept_folder(r), diag);
}

bool kp_run_cooker(const kp_cook_step *step, const char *state, unsigned round,
                   kp_progress progress, kp_buffer *out, kp_diag *diag)
{
    run r = {step, .lock.descriptor = -1};
    r.top = kp_absolute_path(&r.arena, kp_path_join(&r.arena, state, ".cooking"));
    bool ok = take_folder(&r, round, diag) && cook(&r, progress, out, diag);
    kp_diag ignored = {0};
    if (r.folder)
        kp_remove_tree(r.folder, &ignored);
    kp_diag_free(&ignored);
    if (r.lock.descriptor >= 0)
        kp_release_lock(&r.lock);
    kp_buffer_free(&r.result.printed);
    free(r.child.words.items);
    free(r.child.environment.items);
    kp_arena_free(&r.arena);
    return ok;
}
