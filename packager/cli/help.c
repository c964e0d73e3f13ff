#include "base/text.h"
#include "packager/cli/command.h"

#include <stdio.h>

enum { HELP_COLUMN = 22 };

static void print_options(const kp_option *options)
{
    for (; options->name; options++) {
        int width = printf("  %s %s", options->name, options->value ? options->value : "");
        printf("%*s %s\n", width < HELP_COLUMN ? HELP_COLUMN - width : 0, "", options->help);
    }
}

static void print_overview(void)
{
    static const char *const headings[] = {
        [KP_BUILDING] = "Build",
        [KP_READING] = "Read a pack",
        [KP_EXPLAINING] = "Explain",
        [KP_EDITING] = "Edit stored assets and tags",
    };
    puts("keapack packs exactly the assets that one build of a game can reach.\n\n"
         "Usage: keapack [-C DIR] [-B DIR] [-j N] [-D NAME=VALUE] COMMAND");
    for (size_t group = 0; group < KP_COUNT(headings); group++) {
        bool headed = false;
        for (const kp_command *const *command = kp_commands; *command; command++) {
            if ((*command)->group != group)
                continue;
            if (!headed)
                printf("\n%s:\n", headings[group]);
            headed = true;
            printf("  %-8s %s\n           $ %s\n", (*command)->name, (*command)->summary,
                   (*command)->example);
        }
    }
    puts("\nOptions of every command:");
    print_options(kp_common_options);
    puts("\nExit status: 0 success, 1 the work or a check failed, 2 wrong use.\n"
         "More on one command: keapack COMMAND --help");
}

void kp_print_help(const kp_command *command)
{
    if (!command) {
        print_overview();
        return;
    }
    printf("Usage: keapack %s%s%s%s%s\n\n%c%s.\n", command->name, *command->operands ? " " : "",
           command->operands, command->options ? " [OPTIONS]" : "",
           command->reports ? " [--json]" : "", kp_upper(command->summary[0]),
           command->summary + 1);
    if (command->details)
        printf("%s\n", command->details);
    if (command->options) {
        puts("\nOptions:");
        print_options(command->options);
    }
    printf("\nExample:\n  %s\n", command->example);
}
