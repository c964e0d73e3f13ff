#include "base/text.h"
#include "packager/audit/findings.h"
#include "packager/audit/trace.h"
#include "packager/cli/auditing.h"

static bool add_gate(kp_cli *cli, const char *word, unsigned *gates)
{
    bool of_trace = kp_has_option(cli, "--trace");
    unsigned count = of_trace ? (unsigned)KP_PLAY_KINDS : (unsigned)KP_FINDING_KINDS;
    kp_spelling near = {.word = word};
    const char *all = "";
    for (unsigned kind = 0; kind < count; kind++) {
        const char *key = of_trace ? kp_play_keys[kind] : kp_finding_names[kind].key;
        if (kp_equal(word, key)) {
            *gates |= 1U << kind;
            return true;
        }
        kp_consider(&near, key);
        all = kp_arena_format(&cli->arena, "%s%s%s", all, kind ? ", " : "", key);
    }
    kp_wrong_use(cli, "--fail-on has no kind '%s'%s", word, of_trace ? " for a trace" : "");
    return near.best ? kp_cure(&cli->diag, "did you mean '%s'?", near.best)
                     : kp_cure(&cli->diag, "the kinds are %s", all);
}

static bool read_gates(kp_cli *cli, unsigned *gates)
{
    kp_strings values = kp_option_values(cli, "--fail-on");
    KP_EACH (value, &values) {
        const char *rest = *value;
        do {
            rest += strspn(rest, " ");
            size_t length = strcspn(rest, ",");
            if (!add_gate(cli, kp_arena_slice(&cli->arena, rest, length), gates))
                return false;
            rest += length;
        } while (*rest++);
    }
    return true;
}

static int run(kp_cli *cli)
{
    bool suspects = kp_has_option(cli, "--suspects"), traces = kp_has_option(cli, "--trace");
    unsigned gates = 0;
    if (suspects && (traces || kp_has_option(cli, "--fail-on")))
        return kp_wrong_use(
            cli, "--suspects does not go with --trace or --fail-on; --strict makes it fail");
    if (!traces && kp_has_option(cli, "--sku"))
        return kp_wrong_use(cli, "--sku goes with --trace; otherwise every SKU is audited");
    if (!read_gates(cli, &gates))
        return KP_EXIT_USAGE;
    kp_workspace workspace;
    if (!kp_open_for_reading(cli, &workspace))
        return KP_EXIT_FAILED;
    kp_judged_packs packs = {0};
    kp_replayer replayer = kp_workspace_replayer(&workspace);
    replayer.judged = &packs;
    bool ok = suspects ? kp_audit_suspects(cli, &replayer)
              : traces ? kp_audit_traces(cli, &replayer, gates)
                       : kp_audit_skus(cli, &replayer, gates);
    if (ok && !cli->json)
        kp_print_judged_packs(&packs);
    kp_free_judged_packs(&packs);
    kp_close_workspace(&workspace);
    return kp_exit_status(ok && kp_all_clear(cli));
}

static const kp_option options[] = {
    {"--all", NULL, "do not cut long lists"},
    {"--fail-on", "KIND", "fail if a list has anything: unused,missing,...", true},
    {"--trace", "FILE", "judge what a game looked up as it was played", true},
    {"--sku", "SKU", "the SKU that was played, if the trace does not say"},
    {"--suspects", NULL, "search what ships for the names of assets that do not"},
    {0},
};

const kp_command kp_command_audit = {
    .name = "audit",
    .group = KP_EXPLAINING,
    .operands = "",
    .summary = "list what is unused, missing or doubled, across all SKUs",
    .details = "Every SKU must have been packed, and nothing that went into it changed since.\n"
               "A SKU with `audit = false` is left out. It deletes nothing.",
    .example = "keapack audit --fail-on unused,duplicates",
    .options = options,
    .reports = true,
    .run = run,
};
