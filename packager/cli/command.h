/* What a command is, and what it is given. Each file in commands/ defines kp_command_<file>;
 * scripts/configure lists them. */
#pragma once

#include "base/diag.h"
#include "packager/project/project.h"

#define KP_VERSION "1.1.0"

enum { KP_EXIT_OK = 0, KP_EXIT_FAILED = 1, KP_EXIT_USAGE = 2 };

typedef struct kp_option {
    const char *name;  /* "--map" or "-o" */
    const char *value; /* "FILE" where it takes one, and NULL for a switch */
    const char *help;
    bool repeats;
} kp_option;

/* The headings of `keapack --help`. */
typedef enum kp_command_group {
    KP_BUILDING,
    KP_READING,
    KP_EXPLAINING,
    KP_EDITING
} kp_command_group;

typedef struct kp_given_option {
    const char *name, *value;
} kp_given_option;

typedef struct kp_cli {
    const struct kp_command *command;
    kp_location location;
    kp_strings operands;
    KP_ARRAY(kp_given_option) given;
    kp_strings vars; /* -D, as NAME=VALUE */
    unsigned jobs;   /* -j, or the number of cores */
    bool json, strict;
    bool is_step;   /* Ninja runs it for `build` */
    kp_arena arena; /* lives until exit */
    kp_diag diag;   /* printed after the command returns */
} kp_cli;

typedef struct kp_command {
    const char *name;
    kp_command_group group;
    const char *operands;     /* for the usage line: "SKU ASSET" */
    size_t fewest, most;      /* how many operands */
    const char *summary;      /* one short line, lower case, no full stop */
    const char *details;      /* may be NULL; lines of at most 80 columns */
    const char *example;      /* a whole command line */
    const kp_option *options; /* ends with a zeroed one; may be NULL */
    bool reports;             /* takes --json */
    int (*run)(kp_cli *cli);  /* returns a KP_EXIT_ */
} kp_command;

/* Ends with NULL. */
extern const kp_command *const kp_commands[];

/* Fills `cli` from the command line. It has no command if only help or the version was asked for.
 * Fails on wrong use. */
bool kp_parse_arguments(kp_cli *cli, int count, char **arguments);

bool kp_has_option(const kp_cli *cli, const char *name);

/* NULL when not given. */
const char *kp_option_value(const kp_cli *cli, const char *name);
kp_strings kp_option_values(kp_cli *cli, const char *name);

/* Leaves `*number` alone when the option is not given. Fails unless it is from 1 to `most`. */
bool kp_option_number(kp_cli *cli, const char *name, unsigned most, unsigned *number);

/* Adds an error that points at the command's help, and returns KP_EXIT_USAGE. */
int kp_wrong_use(kp_cli *cli, const char *format, ...) KP_PRINTF(2, 3);

/* Whether to go on: no errors so far, and under --strict no warnings. Ask before writing. */
bool kp_all_clear(kp_cli *cli);

static inline int kp_exit_status(bool ok)
{
    return ok ? KP_EXIT_OK : KP_EXIT_FAILED;
}

/* The options that every command takes. */
extern const kp_option kp_common_options[];

/* Prints the help of one command, or of the whole tool for NULL. */
void kp_print_help(const kp_command *command);
