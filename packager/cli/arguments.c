/* Reads the command line. Common options may stand before or after the command's name. */
#include "base/path.h"
#include "base/process.h"
#include "base/text.h"
#include "packager/cli/command.h"

enum { MOST_JOBS = 1024 };

const kp_option kp_common_options[] = {
    {"-C", "DIR", "go to DIR first; other paths start there", false},
    {"-B", "DIR", "keep all state in DIR, in place of " KP_BUILD_FOLDER "/", false},
    {"-j", "N", "use N threads (default: all cores)", false},
    {"-D", "NAME=VALUE", "set vars.NAME for keapack.lua", true},
    {"--json", NULL, "print the result as JSON, where there is one", false},
    {"--strict", NULL, "treat warnings as errors", false},
    {"--help", NULL, "show how to use keapack, or one command", false},
    {"--version", NULL, "show the version", false},
    {0},
};

int kp_wrong_use(kp_cli *cli, const char *format, ...)
{
    kp_buffer cause = {0};
    va_list arguments;
    va_start(arguments, format);
    kp_append_vformat(&cause, format, arguments);
    va_end(arguments);
    kp_fail(&cli->diag, KP_NOWHERE, "%s", kp_buffer_text(&cause));
    kp_buffer_free(&cause);
    if (cli->command)
        kp_cure(&cli->diag, "see 'keapack %s --help'", cli->command->name);
    else
        kp_cure(&cli->diag, "see 'keapack --help'");
    return KP_EXIT_USAGE;
}

static bool refuse_unknown(kp_cli *cli, const char *what, const kp_spelling *near)
{
    if (near->best)
        kp_wrong_use(cli, "unknown %s '%s'; did you mean '%s'?", what, near->word, near->best);
    else
        kp_wrong_use(cli, "unknown %s '%s'", what, near->word);
    return false;
}

bool kp_has_option(const kp_cli *cli, const char *name)
{
    return kp_option_value(cli, name) != NULL;
}

const char *kp_option_value(const kp_cli *cli, const char *name)
{
    KP_EACH (given, &cli->given)
        if (kp_equal(given->name, name))
            return given->value;
    return NULL;
}

kp_strings kp_option_values(kp_cli *cli, const char *name)
{
    kp_strings values = {0};
    KP_EACH (given, &cli->given)
        if (kp_equal(given->name, name))
            KP_PUSH(&values, given->value);
    KP_SETTLE(&cli->arena, &values);
    return values;
}

bool kp_option_number(kp_cli *cli, const char *name, unsigned most, unsigned *number)
{
    const char *text = kp_option_value(cli, name);
    if (!text)
        return true;
    char *end;
    unsigned long value = strtoul(text, &end, 10);
    if (!kp_is_digit(text[0]) || *end || value < 1 || value > most) {
        kp_wrong_use(cli, "%s takes a number from 1 to %u, not '%s'", name, most, text);
        return false;
    }
    *number = (unsigned)value;
    return true;
}

bool kp_all_clear(kp_cli *cli)
{
    return kp_is_all_clear(&cli->diag, cli->strict);
}

static const kp_option *find_option(const kp_option *options, kp_spelling *near)
{
    for (; options && options->name; options++) {
        if (kp_equal(options->name, near->word))
            return options;
        if (options->name[1] == '-')
            kp_consider(near, options->name);
    }
    return NULL;
}

static const char *spell_value(kp_cli *cli, const kp_option *option, const char *value)
{
    if (!value)
        return "";
    bool is_path = kp_equal(option->value, "FILE") || kp_equal(option->value, "DIR") ||
                   kp_equal(option->value, "PACK");
    return is_path ? kp_path_from_system(&cli->arena, value) : value;
}

/* Only those of `tag` are neither paths nor names of assets, which take either slash. */
static const char *spell_operand(kp_cli *cli, const char *word)
{
    bool has_path = strchr(word, '\\') && !kp_equal(cli->command->name, "tag");
    return has_path ? kp_path_from_system(&cli->arena, word) : word;
}

/* Takes "--name value", "--name=value", "-n value" and "-nvalue". */
static bool take_option(kp_cli *cli, const char *word, const char *next, int *at)
{
    size_t length = word[1] == '-' ? strcspn(word, "=") : 2;
    const char *name = kp_arena_slice(&cli->arena, word, length);
    const char *value = word[length] ? word + length + (word[1] == '-') : NULL;
    kp_spelling near = {.word = kp_equal(name, "-h") ? "--help" : name};
    const kp_option *option = find_option(cli->command ? cli->command->options : NULL, &near);
    if (!option)
        option = find_option(kp_common_options, &near);
    if (!option)
        return refuse_unknown(cli, "option", &near);

    if (option->value && !value) {
        value = next;
        ++*at;
    }
    if (option->value && (!value || !value[0]))
        kp_wrong_use(cli, "%s needs a value: %s %s", name, name, option->value);
    else if (!option->value && value)
        kp_wrong_use(cli, "%s takes no value", name);
    else if (option->value && !option->repeats && kp_has_option(cli, name))
        kp_wrong_use(cli, "%s is given twice", name);
    else
        KP_PUSH(&cli->given, (kp_given_option){option->name, spell_value(cli, option, value)});
    return cli->diag.errors == 0;
}

static bool take_command(kp_cli *cli, const char *name)
{
    if (kp_equal(name, "help")) {
        KP_PUSH(&cli->given, (kp_given_option){"--help", ""});
        return true;
    }
    kp_spelling near = {.word = name};
    for (const kp_command *const *command = kp_commands; *command; command++) {
        if (kp_equal((*command)->name, name))
            cli->command = *command;
        kp_consider(&near, (*command)->name);
    }
    return cli->command || refuse_unknown(cli, "command", &near);
}

static bool check_use(kp_cli *cli)
{
    const kp_command *command = cli->command;
    if (!command)
        kp_wrong_use(cli, "no command given");
    else if (cli->operands.count < command->fewest)
        kp_wrong_use(cli, "too few arguments: keapack %s %s", command->name, command->operands);
    else if (cli->operands.count > command->most)
        kp_wrong_use(cli, "unexpected argument '%s'", cli->operands.items[command->most]);
    else if (cli->json && !command->reports)
        kp_wrong_use(cli, "'%s' prints no report, so it does not take --json", command->name);
    KP_EACH (var, &cli->vars)
        if (!strchr(*var, '=') || **var == '=')
            kp_wrong_use(cli, "-D takes NAME=VALUE, not '%s'", *var);
    return kp_option_number(cli, "-j", MOST_JOBS, &cli->jobs) && cli->diag.errors == 0;
}

bool kp_parse_arguments(kp_cli *cli, int count, char **arguments)
{
    bool options_ended = false, ok = true;
    for (int at = 1; ok && at < count; at++) {
        const char *word = arguments[at];
        if (!options_ended && kp_equal(word, "--"))
            options_ended = true;
        else if (!options_ended && word[0] == '-' && word[1])
            ok = take_option(cli, word, arguments[at + 1], &at);
        else if (cli->command)
            KP_PUSH(&cli->operands, spell_operand(cli, word));
        else
            ok = take_command(cli, word);
    }
    cli->vars = kp_option_values(cli, "-D");
    cli->json = kp_has_option(cli, "--json");
    cli->strict = kp_has_option(cli, "--strict");
    cli->jobs = kp_core_count();
    return ok &&
           (kp_has_option(cli, "--help") || kp_has_option(cli, "--version") || check_use(cli));
}
