#include "packager/live/program.h"

#include "base/child.h"
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "base/tree.h"
#include "packager/ninja/inputs.h"
#include "packager/ninja/plan.h"
#include "packager/ninja/sources.h"

enum { MOST_PRINTED = 64000000, MOST_LINES = 200, LONGEST_BUILD = 24 * 3600 };

typedef struct search {
    kp_program *program;
    const char *top, *state;
    bool takes_headers;
} search;

static bool note_folder(void *context, const kp_tree_entry *entry)
{
    search *s = context;
    if (s->takes_headers && entry->kind == KP_FILE && kp_is_header(entry->leaf))
        KP_PUSH(&s->program->code, kp_path_join(&s->program->arena, s->top, entry->path));
    if (entry->kind != KP_FOLDER)
        return false;
    const char *path = kp_path_join(&s->program->arena, s->top, entry->path);
    bool is_state = kp_state_folder_of(&s->program->arena, s->state, path) != NULL;
    if (!is_state)
        KP_PUSH(&s->program->code_folders, path);
    return !is_state;
}

static void find_code_folders(kp_program *program, const kp_sku *sku, const char *state)
{
    KP_EACH (selector, &sku->sources) {
        const kp_glob *glob = selector->glob;
        search s = {program, kp_path_folder(&program->arena, glob->prefix), state};
        const char *rest = glob->pattern + strlen(glob->prefix);
        kp_diag ignored = {0};
        KP_PUSH(&program->code_folders, s.top);
        if (!glob->is_literal && (strchr(rest, '/') || strstr(rest, "**")))
            kp_walk_tree(s.top, note_folder, &s, &ignored);
        kp_diag_free(&ignored);
    }
}

/* The system's own headers are many, and change only with an upgrade. */
static void find_headers(kp_program *program, const char *state)
{
    kp_diag ignored = {0};
    kp_compile_inputs inputs = {kp_find_ninja(&program->arena, &ignored), state};
    if (inputs.ninja && kp_find_compile_inputs(&inputs, &ignored))
        KP_EACH (path, &inputs.paths.strings)
            if (!kp_starts_with(*path, "/usr/"))
                KP_PUSH(&program->code, kp_arena_string(&program->arena, *path));
    kp_free_compile_inputs(&inputs);
    kp_diag_free(&ignored);
}

bool kp_find_program_files(kp_program *program, const kp_workspace *workspace, const kp_sku *sku,
                           kp_diag *diag)
{
    kp_free_program(program);
    const char *state = workspace->options.location.state;
    find_code_folders(program, sku, state);
    find_headers(program, state);
    kp_sku_plan plan;
    if (!kp_plan_sku(&program->arena, workspace->project, sku, &plan, diag))
        return false;
    KP_EACH (path, &plan.sources)
        KP_PUSH(&program->code, kp_arena_string(&program->arena, *path));
    KP_EACH (path, &plan.linked_files)
        KP_PUSH(&program->code, kp_arena_string(&program->arena, *path));
    KP_SORT_UNIQUE(&program->code, kp_compare_strings);
    KP_PUSH(&program->link.executables, plan.executable);
    if (plan.map)
        KP_PUSH(&program->link.maps, plan.map);
    return true;
}

static void add_header_folder(kp_program *program, const char *top, const char *state)
{
    if (!*top || kp_starts_with(top, "/usr/"))
        return;
    search s = {program, kp_arena_string(&program->arena, top), state, true};
    kp_diag ignored = {0};
    KP_PUSH(&program->code_folders, s.top);
    kp_walk_tree(s.top, note_folder, &s, &ignored);
    kp_diag_free(&ignored);
}

void kp_add_possible_headers(kp_program *program, const kp_workspace *workspace, const kp_sku *sku)
{
    static const char *const options[] = {"-I", "-iquote", "-isystem", "-idirafter"};
    const kp_location *location = &workspace->options.location;
    const kp_strings *flags = &sku->cflags;
    for (size_t i = 0, count = program->code_folders.count; i < count; i++)
        if (kp_starts_with(program->code_folders.items[i], ".."))
            add_header_folder(program, program->code_folders.items[i], location->state);
    add_header_folder(program, location->root, location->state);
    for (size_t i = 0; i < flags->count; i++)
        for (size_t k = 0; k < KP_COUNT(options); k++)
            if (kp_starts_with(flags->items[i], options[k])) {
                const char *rest = flags->items[i] + strlen(options[k]);
                bool is_apart = !*rest && i + 1 < flags->count;
                add_header_folder(program, is_apart ? flags->items[i + 1] : rest, location->state);
            }
    KP_SORT_UNIQUE(&program->code, kp_compare_strings);
}

bool kp_has_code_since(kp_program *program, const char *state, int64_t time)
{
    kp_stamp stamp;
    KP_EACH (path, &program->code)
        if (kp_look(*path, &stamp) == KP_FILE && stamp.changed > time &&
            !kp_state_folder_of(&program->arena, state, *path))
            return true;
    return false;
}

/* Ninja's "[3/7] compile ..." and its copy of a failed command say nothing about the fault. */
static kp_strings telling_lines(char *text)
{
    kp_strings lines = {0};
    bool is_command = false;
    for (char *line = text, *end; (end = strchr(line, '\n')); line = end + 1) {
        *end = '\0';
        bool is_noise = is_command || (line[0] == '[' && kp_is_digit(line[1])) ||
                        kp_starts_with(line, "ninja: ") || strstr(line, "the build failed; see");
        is_command = kp_starts_with(line, "FAILED: ");
        if (!is_noise && !is_command && lines.count < MOST_LINES)
            KP_PUSH(&lines, line);
    }
    return lines;
}

static bool report(const kp_sku *sku, kp_child_result *result, kp_diag *diag)
{
    bool ok = result->ending == KP_EXITED && result->status == 0;
    kp_append_char(&result->printed, '\n');
    kp_strings lines = telling_lines(result->printed.data);
    bool has_said = false;
    KP_EACH (line, &lines)
        has_said = has_said || **line;
    if (!ok || has_said)
        kp_add_message(diag, !ok, KP_NOWHERE,
                       ok ? "building the program of SKU '%s' gave messages"
                          : "the program of SKU '%s' does not build",
                       sku->name);
    KP_EACH (line, &lines)
        if (**line)
            kp_detail(diag, "%s", *line);
    free(lines.items);
    return ok;
}

bool kp_compile_program(const kp_workspace *workspace, const kp_sku *sku, kp_diag *diag)
{
    const kp_workspace_options *options = &workspace->options;
    kp_arena arena = {0};
    kp_child child = {kp_own_path(&arena),
                      .has_our_environment = true,
                      .folder = options->location.root,
                      .seconds = LONGEST_BUILD,
                      .most_printed = MOST_PRINTED,
                      .progress = options->running.progress};
    KP_PUSH(&child.words, "keapack");
    KP_PUSH(&child.words, "build");
    KP_PUSH(&child.words, "--no-pack");
    KP_PUSH(&child.words, kp_arena_format(&arena, "-j%u", options->running.jobs));
    if (!kp_equal(options->location.state, KP_BUILD_FOLDER))
        KP_PUSH(&child.words, kp_arena_format(&arena, "-B%s", options->location.state));
    KP_EACH (var, &options->vars)
        KP_PUSH(&child.words, kp_arena_format(&arena, "-D%s", *var));
    KP_PUSH(&child.words, "--");
    KP_PUSH(&child.words, sku->name);
    kp_report_progress(child.progress, "compiling", 0, 0);
    kp_child_result result = {0};
    bool ok =
        (child.program || kp_fail(diag, KP_NOWHERE, "cannot find keapack's own executable")) &&
        kp_run_child(&child, &result, diag) && kp_check_not_cancelled(child.progress, diag) &&
        report(sku, &result, diag);
    kp_buffer_free(&result.printed);
    free(child.words.items);
    kp_arena_free(&arena);
    return ok;
}

void kp_free_program(kp_program *program)
{
    free(program->link.executables.items);
    free(program->link.maps.items);
    free(program->code.items);
    free(program->code_folders.items);
    kp_arena_free(&program->arena);
    *program = (kp_program){0};
}
