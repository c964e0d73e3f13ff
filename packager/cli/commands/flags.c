#include "base/quoting.h"
#include "base/text.h"
#include "packager/cli/command.h"
#include "packager/cli/console.h"
#include "packager/ninja/toolchain.h"
#include "packager/project/stamp.h"

#include <stdio.h>

static json_t *json_list(const kp_strings *words)
{
    json_t *list = json_array();
    KP_EACH (word, words)
        json_array_append_new(list, kp_json_text(*word));
    return list;
}

static bool print_words(kp_cli *cli, const kp_sku *sku, const kp_strings *words)
{
    KP_EACH (word, words) {
        if (strpbrk(*word, "\r\n")) {
            kp_fail(&cli->diag, sku->place, "'%s' holds a line break", *word);
            return kp_cure(&cli->diag, "remove the line break");
        }
    }
    kp_buffer line = {0};
    KP_EACH (word, words) {
        kp_append_string(&line, line.size ? " " : "");
        kp_append_command_word(&line, *word);
    }
    puts(kp_buffer_text(&line)); /* for a shell to read, so byte for byte */
    kp_buffer_free(&line);
    return true;
}

static bool print_defines(kp_cli *cli, const kp_sku *sku)
{
    kp_strings words = {0};
    KP_EACH (define, &sku->defines)
        KP_PUSH(&words, kp_arena_format(&cli->arena, "-D%s", *define));
    KP_SETTLE(&cli->arena, &words);
    if (!cli->json)
        return print_words(cli, sku, &words);
    kp_print_json(json_pack("{so ss}", "defines", json_list(&words), "stamp",
                            kp_stamp_flag(&cli->arena, sku)));
    return true;
}

static bool print_flags(kp_cli *cli, const kp_sku *sku)
{
    if (kp_has_option(cli, "--defines"))
        return print_defines(cli, sku);
    kp_target target;
    if (!kp_find_target(&cli->arena, sku, &target, &cli->diag))
        return false;
    kp_strings cflags = kp_needed_cflags(&cli->arena, &target);
    kp_strings ldflags = kp_needed_ldflags(&cli->arena, &target);
    if (!cli->json)
        return print_words(cli, sku, kp_has_option(cli, "--cflags") ? &cflags : &ldflags);
    json_t *lists = json_object();
    if (!kp_has_option(cli, "--ldflags"))
        json_object_set_new(lists, "cflags", json_list(&cflags));
    if (!kp_has_option(cli, "--cflags"))
        json_object_set_new(lists, "ldflags", json_list(&ldflags));
    kp_print_json(lists);
    return true;
}

static int run(kp_cli *cli)
{
    int asked = kp_has_option(cli, "--cflags") + kp_has_option(cli, "--ldflags") +
                kp_has_option(cli, "--defines");
    if (asked > 1 || (asked == 0 && !cli->json))
        return kp_wrong_use(cli, "give one of --cflags, --ldflags and --defines");
    kp_project *project = kp_load_project(cli->location, &cli->vars, &cli->diag);
    if (!project)
        return KP_EXIT_FAILED;
    const kp_sku *sku = kp_find_sku(project, cli->operands.items[0], &cli->diag);
    bool ok = sku && kp_all_clear(cli) && print_flags(cli, sku);
    kp_free_project(project);
    return kp_exit_status(ok);
}

static const kp_option options[] = {
    {"--cflags", NULL, "for compiling: the SKU's defines and stamp, and a section for each item",
     false},
    {"--ldflags", NULL, "for linking: drop what no live code uses", false},
    {"--defines", NULL, "only the SKU's defines, for which no compiler is asked", false},
    {0},
};

const kp_command kp_command_flags = {
    .name = "flags",
    .group = KP_BUILDING,
    .operands = "SKU",
    .fewest = 1,
    .most = 1,
    .summary = "print the flags that another build system needs for a SKU",
    .details = "One line, quoted for a shell where need be. The flags suit C and C++,\n"
               "for the target of the SKU's `cc`, or else of $CC. With cl or clang-cl,\n"
               "the flags for linking are those that follow /link.",
    .example = "keapack flags demo --cflags",
    .options = options,
    .reports = true,
    .run = run,
};
