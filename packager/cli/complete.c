#include "packager/cli/complete.h"

#include "base/process.h"
#include "base/text.h"
#include "packager/cli/command.h"
#include "packager/project/project.h"

#include <stdio.h>

/* What the finished words have said. */
typedef struct typed {
    kp_arena arena;
    const kp_command *command;
    const kp_option *waiting; /* for its value */
    const char *folder;
    kp_strings vars;
    size_t operands;
    bool options_ended;
} typed;

static const kp_option *option_named(const kp_option *options, const char *word)
{
    size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    for (; options && options->name; options++)
        if (strlen(options->name) == length && strncmp(options->name, word, length) == 0)
            return options;
    return NULL;
}

static const kp_option *option_of(const typed *line, const char *word)
{
    const kp_option *own = option_named(line->command ? line->command->options : NULL, word);
    return own ? own : option_named(kp_common_options, word);
}

static void take_value(typed *line, const char *value)
{
    if (kp_equal(line->waiting->name, "-C"))
        line->folder = value;
    else if (kp_equal(line->waiting->name, "-D"))
        KP_PUSH(&line->vars, value);
    line->waiting = NULL;
}

static void take_word(typed *line, const char *word)
{
    if (line->waiting) {
        take_value(line, word);
    } else if (!line->options_ended && word[0] == '-' && word[1]) {
        const kp_option *option = option_of(line, word);
        line->options_ended = kp_equal(word, "--");
        line->waiting = option && option->value ? option : NULL;
        if (line->waiting && word[strlen(option->name)])
            take_value(line, word + strlen(option->name));
    } else if (line->command) {
        line->operands++;
    } else {
        for (const kp_command *const *command = kp_commands; *command; command++)
            if (kp_equal((*command)->name, word))
                line->command = *command;
    }
}

/* Its word in the usage line: "SKU" for any operand of "[SKU...]". */
static const char *next_operand(typed *line)
{
    if (line->operands >= line->command->most)
        return "";
    const char *at = line->command->operands;
    for (size_t passed = 0; passed < line->operands; passed++) {
        const char *space = strchr(at, ' ');
        if (!space || space[1] == '-' || (space[-1] == '.' && space[1] != '['))
            break;
        at = space + 1;
    }
    at += at[0] == '[';
    return kp_arena_slice(&line->arena, at, strcspn(at, " .]"));
}

static void print_skus(typed *line)
{
    kp_diag ignored = {0};
    kp_project *project = NULL;
    if (kp_change_folder(line->folder, &ignored))
        project = kp_load_project(KP_HERE, &line->vars, &ignored);
    if (project) {
        KP_EACH (sku, &project->skus)
            printf("%s\t\n", sku->name);
        kp_free_project(project);
    }
    kp_diag_free(&ignored);
}

/* `placeholder` is how the help writes the value. */
static void print_values(typed *line, const char *placeholder)
{
    static const char *const files[] = {"FILE", "PACK", "ASSET", "OLD",
                                        "NEW",  "BASE", "OURS",  "THEIRS"};
    const char *kind = kp_equal(placeholder, "DIR") ? "folders" : NULL;
    for (size_t index = 0; index < KP_COUNT(files); index++)
        if (kp_equal(placeholder, files[index]))
            kind = "files";
    if (kind) {
        printf("%s\n%s\n", kind, line->folder);
        return;
    }
    puts("words");
    if (kp_equal(placeholder, "SKU"))
        print_skus(line);
}

static void print_options(const typed *line, const kp_option *options)
{
    bool takes_json = !line->command || line->command->reports;
    for (; options && options->name; options++)
        if (takes_json || !kp_equal(options->name, "--json"))
            printf("%s\t%s\n", options->name, options->help);
}

static void print_choices(typed *line, const char *unfinished)
{
    bool is_option = !line->options_ended && unfinished[0] == '-';
    if (line->waiting) {
        print_values(line, line->waiting->value);
    } else if (is_option && strchr(unfinished, '=')) {
        const kp_option *option = unfinished[1] == '-' ? option_of(line, unfinished) : NULL;
        print_values(line, option && option->value ? option->value : "");
    } else if (is_option) {
        puts("words");
        print_options(line, line->command ? line->command->options : NULL);
        print_options(line, kp_common_options);
    } else if (line->command) {
        print_values(line, next_operand(line));
    } else {
        puts("words");
        for (const kp_command *const *command = kp_commands; *command; command++)
            printf("%s\t%s\n", (*command)->name, (*command)->summary);
    }
}

void kp_print_completions(size_t count, char **words)
{
    typed line = {.folder = "."};
    for (size_t index = 0; index + 1 < count; index++)
        take_word(&line, words[index]);
    print_choices(&line, count ? words[count - 1] : "");
    free(line.vars.items);
    kp_arena_free(&line.arena);
}
