#include "mapparse/live_ids.h"
#include "packager/cli/command.h"
#include "packager/cli/console.h"
#include "packager/cli/workspace.h"

static bool project_symbols(kp_cli *cli, const kp_link *link, kp_strings *symbols)
{
    kp_workspace workspace;
    kp_live_ids live = {0};
    bool ok = kp_open_for_reading(cli, &workspace) &&
              kp_refresh(&workspace, KP_STAGE_SYMBOLS, &cli->diag) &&
              kp_find_live_ids(link, &workspace.symbols.names, &live, &cli->diag);
    for (size_t i = 0; ok && i < live.count; i++) {
        const char *symbol = kp_symbol_of(&workspace.symbols, live.items[i].id, &cli->arena);
        KP_PUSH(symbols, kp_arena_string(&cli->arena, symbol));
    }
    KP_SORT(symbols, kp_compare_strings);
    free(live.items);
    kp_close_workspace(&workspace);
    return ok;
}

static void print_symbols(const kp_strings *symbols, bool json)
{
    size_t count = 0;
    KP_EACH (symbol, symbols) {
        if (json)
            kp_print_json_item(&count, kp_json_text(*symbol));
        else
            kp_print_line("%s", *symbol);
    }
    if (json)
        kp_end_json_list(count);
}

static int run(kp_cli *cli)
{
    kp_link link = {.maps = kp_option_values(cli, "--map"),
                    .executables = kp_option_values(cli, "--exe"),
                    .trust_map = true,
                    .allow_unstripped = true,
                    .allow_no_ids = true};
    if (link.maps.count == 0 && link.executables.count == 0)
        return kp_wrong_use(cli, "roots needs --map or --exe");
    const char *prefix = kp_option_value(cli, "--prefix");
    kp_strings symbols = {0};
    bool ok = prefix ? kp_find_live_symbols(&link, prefix, &cli->arena, &symbols, &cli->diag)
                     : project_symbols(cli, &link, &symbols);
    ok = ok && kp_all_clear(cli);
    if (ok)
        print_symbols(&symbols, cli->json);
    free(symbols.items);
    return kp_exit_status(ok);
}

static const kp_option options[] = {
    {"--map", "FILE", "a linker map; - is standard input", true},
    {"--exe", "FILE", "an executable or shared library", true},
    {"--prefix", "TEXT", "list symbols that start with this, and use no project", false},
    {0},
};

const kp_command kp_command_roots = {
    .name = "roots",
    .group = KP_EXPLAINING,
    .operands = "",
    .summary = "list the IDs that a link kept",
    .details = "Reads maps of ELF, Windows, Apple and WebAssembly linkers, and executables of\n"
               "any linker. Given both, it fails unless they agree.",
    .example = "keapack roots --map game.map --exe game",
    .options = options,
    .reports = true,
    .run = run,
};
