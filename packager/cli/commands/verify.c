#include "packager/read/verify.h"
#include "base/text.h"
#include "packager/audit/barred.h"
#include "packager/cli/console.h"
#include "packager/cli/workspace.h"

/* The project is read only for --sku, or to name an asset that is missing. */
typedef struct lazy_project {
    kp_cli *cli;
    kp_workspace workspace;
    bool is_open, has_catalog;
} lazy_project;

/* NULL on failure. */
static const kp_catalog *catalog_of(lazy_project *project, kp_diag *diag)
{
    if (!project->is_open) {
        kp_workspace_options chosen = kp_chosen_options(project->cli);
        chosen.is_quiet = true;
        kp_open_workspace(&project->workspace, &chosen);
        project->is_open = true;
        project->has_catalog = kp_refresh(&project->workspace, KP_STAGE_CATALOG, diag);
    }
    return project->has_catalog ? &project->workspace.catalog : NULL;
}

static const char *name_in_project(void *project, uint64_t guid)
{
    kp_diag ignored = {0};
    const kp_catalog *catalog = catalog_of(project, &ignored);
    kp_diag_free(&ignored);
    uint32_t asset = catalog ? kp_table_get(&catalog->asset_by_guid, guid) : KP_NONE;
    return asset == KP_NONE ? NULL : catalog->assets.items[asset].name;
}

static bool check_sku(lazy_project *project, kp_reader *reader, const char *name, kp_diag *diag)
{
    const kp_catalog *catalog = catalog_of(project, diag);
    const kp_sku *sku = catalog ? kp_find_sku(catalog->project, name, diag) : NULL;
    return sku && kp_check_unbarred(reader, catalog, sku, diag);
}

static json_t *errors_as_json(const kp_diag *diag)
{
    json_t *errors = json_array();
    KP_EACH (message, &diag->messages) {
        if (!message->is_error)
            continue;
        json_t *details = json_array();
        KP_EACH (line, &message->details)
            json_array_append_new(details, kp_json_text(*line));
        json_array_append_new(errors,
                              json_pack("{so so so}", "file", kp_json_text(message->place.file),
                                        "cause", kp_json_text(message->cause), "details", details));
    }
    return errors;
}

static void print_limits(kp_reader *reader)
{
    kp_stacking stacking = kp_stacking_of(reader, 0);
    if (stacking.kind != KEA_PACK_WHOLE)
        kp_print_line("not checked: that this %s fits its base, and that all it needs is there; "
                      "give the base before it",
                      kp_kind_name(stacking.kind));
    for (size_t file = 0; file < reader->inputs.count; file++) {
        stacking = kp_stacking_of(reader, file);
        KP_EACH (part, &stacking.parts)
            if (!kp_is_mounted(reader, part->fingerprint))
                kp_print_line(
                    "not checked: the part %s; give it after its main file",
                    kp_member_path(&reader->arena, reader->inputs.items[file]->path, part->name));
    }
}

static void print_success(const kp_strings *paths, size_t assets, const kp_verify_result *result,
                          bool with_executables, const char *sku)
{
    kp_buffer line = {0};
    KP_EACH (path, paths)
        kp_append_format(&line, "%s%s", line.size ? " + " : "", *path);
    kp_append_format(&line, ": ok, %zu asset%s", assets, kp_plural(assets));
    if (result->holes)
        kp_append_format(&line, ", %zu deliberate hole%s", result->holes, kp_plural(result->holes));
    if (with_executables)
        kp_append_format(&line, ", %zu live ID%s", result->live_ids, kp_plural(result->live_ids));
    if (result->live_sets)
        kp_append_format(&line, ", %zu live %s", result->live_sets,
                         result->live_sets == 1 ? "tag or type" : "tags or types");
    if (sku)
        kp_append_format(&line, ", nothing that %s bars", sku);
    kp_print_line("%s", kp_buffer_text(&line));
    kp_buffer_free(&line);
}

static int run(kp_cli *cli)
{
    const char *path = cli->operands.items[0], *sku = kp_option_value(cli, "--sku");
    lazy_project project = {cli};
    kp_verify_options wanted = {.executables = kp_option_values(cli, "--exe"),
                                .jobs = cli->jobs,
                                .progress = kp_console_progress(),
                                .name_of = name_in_project,
                                .context = &project};
    kp_verify_result result = {0};
    kp_reader reader;
    bool opened = cli->operands.count > 1
                      ? kp_reader_open_stack(&reader, &cli->operands, false, &cli->diag)
                      : kp_reader_open(&reader, path, &cli->diag);
    bool ok = opened && (!sku || check_sku(&project, &reader, sku, &cli->diag));
    ok = opened && kp_verify_pack(&reader, &wanted, &result, &cli->diag) && ok && kp_all_clear(cli);
    if (cli->json)
        kp_print_json(json_pack(
            "{so sb sb sI sI sI so}", "pack", kp_json_text(path), "ok", ok, "whole",
            opened && kp_stacking_of(&reader, 0).kind == KEA_PACK_WHOLE, "assets",
            (json_int_t)reader.info.asset_count, "holes", (json_int_t)result.holes, "live_ids",
            (json_int_t)result.live_ids, "errors", errors_as_json(&cli->diag)));
    else if (ok)
        print_success(&cli->operands, reader.info.asset_count, &result,
                      wanted.executables.count > 0, sku);
    if (ok && !cli->json)
        print_limits(&reader);
    kp_reader_close(&reader);
    if (project.is_open)
        kp_close_workspace(&project.workspace);
    return kp_exit_status(ok);
}

static const kp_option options[] = {
    {"--exe", "FILE", "also check the IDs in this executable or library", true},
    {"--sku", "SKU", "also check that it holds nothing that this SKU bars"},
    {0},
};

const kp_command kp_command_verify = {
    .name = "verify",
    .group = KP_READING,
    .operands = "PACK...",
    .fewest = 1,
    .most = SIZE_MAX,
    .summary = "check that a pack is whole and lacks nothing",
    .details = "Checks every byte. Each strong reference, and with --exe each live strong ID,\n"
               "must be in the pack or be one of its deliberate holes. Several packs are\n"
               "checked as a stack: a whole pack, then its parts, add-ons and patches.",
    .example = "keapack verify build/demo/lantern.kea --exe build/demo/lantern",
    .options = options,
    .reports = true,
    .run = run,
};
