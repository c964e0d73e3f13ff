#include "packager/cli/farm_options.h"

#include "base/text.h"
#include "packager/cli/console.h"

static const kp_option farm_options[] = {KP_FARM_OPTIONS};

/* keapack sets these itself, or cannot follow a job that has them. */
static bool is_reserved(const char *option)
{
    return kp_starts_with(option, "-a") || kp_starts_with(option, "--array") ||
           kp_starts_with(option, "--wrap") || kp_equal(option, "-W") || kp_equal(option, "--wait");
}

static int check_use(kp_cli *cli, const char *kind, bool only_writes)
{
    for (size_t i = 0; !kind && i < KP_COUNT(farm_options); i++)
        if (kp_has_option(cli, farm_options[i].name))
            return kp_wrong_use(cli, "%s needs --farm slurm", farm_options[i].name);
    if (kind && !kp_equal(kind, "slurm"))
        return kp_wrong_use(cli, "--farm takes 'slurm', not '%s'", kind);
    if (only_writes && (kind || cli->json))
        return kp_wrong_use(cli, "--print-job cannot go with %s", kind ? "--farm" : "--json");
    kp_strings options = kp_option_values(cli, "--farm-option");
    KP_EACH (option, &options) {
        if (**option != '-')
            return kp_wrong_use(cli, "--farm-option takes one word such as --mem=4G, not '%s'",
                                *option);
        if (is_reserved(*option))
            return kp_wrong_use(cli, "keapack submits and follows the job, so it takes no '%s'",
                                *option);
    }
    return KP_EXIT_OK;
}

int kp_choose_farm(kp_cli *cli, kp_farm *farm)
{
    const char *kind = kp_option_value(cli, "--farm");
    *farm = (kp_farm){.only_writes = kp_has_option(cli, "--print-job"), .print = kp_print_diag};
    if (check_use(cli, kind, farm->only_writes) != KP_EXIT_OK ||
        !kp_option_number(cli, "--tasks", KP_MOST_TASKS, &farm->tasks))
        return KP_EXIT_USAGE;
    if (!kind && !farm->only_writes)
        return KP_EXIT_OK;
    KP_EACH (given, &cli->given) {
        if (kp_equal(given->name, "--partition"))
            KP_PUSH(&farm->options, kp_arena_format(&cli->arena, "--partition=%s", given->value));
        if (kp_equal(given->name, "--farm-option"))
            KP_PUSH(&farm->options, given->value);
    }
    KP_SETTLE(&cli->arena, &farm->options);
    const kp_remote_settings *remote;
    return kp_exit_status(kp_read_remote_settings(&cli->arena, &remote, &cli->diag) &&
                          kp_open_farm(farm, remote, &cli->diag));
}

void kp_add_farm_words(kp_cli *cli, kp_strings *words)
{
    KP_EACH (given, &cli->given)
        for (size_t i = 0; i < KP_COUNT(farm_options); i++)
            if (kp_equal(given->name, farm_options[i].name))
                KP_PUSH(words, kp_arena_format(&cli->arena, "%s=%s", given->name, given->value));
}
