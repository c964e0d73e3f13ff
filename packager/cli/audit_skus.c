/* `audit` across all SKUs. */
#include "base/text.h"
#include "packager/audit/findings.h"
#include "packager/cli/auditing.h"
#include "packager/plan/replay.h"

static const struct {
    const char *columns, *remark;
} layouts[KP_FINDING_KINDS] = {
    [KP_UNUSED] = {"bytes name",
                   "Code that no SKU links may still name their IDs, and would stop compiling."},
    [KP_UNUSED_FOLDERS] = {"bytes files name"},
    [KP_STRANDED] = {"file field name",
                     "Remove these along with the files, or make them `optional`."},
    [KP_KEPT] = {"bytes reason name"},
    [KP_WEAK_ONLY] = {"bytes name from"},
    [KP_MISSING] = {"name file skus"},
    [KP_WEAK_MISSING] = {"name file skus"},
    [KP_BARRED] = {"name file skus"},
    [KP_HOLES] = {"name file skus"},
    [KP_WAIVED] = {"name file skus"},
    [KP_CYCLES] = {"bytes skus assets"},
    [KP_DUPLICATES] = {"bytes assets"},
    [KP_ONE_SKU] = {"stored sku name"},
    [KP_UNUSED_WAIVERS] = {"file name"},
    [KP_UNUSED_TAGS] = {"count name"},
};

static json_t *finding(const void *findings, unsigned kind, size_t index)
{
    return kp_finding_json(findings, (kp_finding_kind)kind, index);
}

static void print_findings(kp_cli *cli, const kp_findings *findings, json_t *failed, unsigned gates)
{
    json_t *skus = json_array();
    kp_buffer names = {0};
    KP_EACH (sku, &findings->project->skus) {
        json_array_append_new(skus, kp_json_text(sku->name));
        kp_append_format(&names, "%s%s", names.size ? ", " : "", sku->name);
    }
    size_t unused = findings->unused.count;
    if (!cli->json)
        kp_print_line("Judged from %s: %zu unused file%s, %s", names.data, unused,
                      kp_plural(unused), kp_format_size(findings->unused_bytes).text);
    kp_buffer_free(&names);
    kp_begin_audit(cli, json_pack("{so sO sI}", "skus", skus, "failed_skus", failed, "unused_bytes",
                                  (json_int_t)findings->unused_bytes));
    for (unsigned kind = 0; kind < KP_FINDING_KINDS; kind++) {
        kp_audit_list list = {kp_finding_names[kind].key,
                              kp_finding_names[kind].title,
                              layouts[kind].columns,
                              layouts[kind].remark,
                              kp_count_findings(findings, kind),
                              finding,
                              findings,
                              kind};
        /* What a missing file would have needed looks unused. */
        if (kind == KP_UNUSED && json_array_size(failed))
            list.remark =
                "Delete none until every SKU packs: a missing or barred asset may need them.";
        kp_print_audit_list(cli, &list, gates);
    }
    kp_end_audit(cli);
}

static bool add_sku(kp_cli *cli, kp_workspace *workspace, const kp_sku *sku, kp_findings *findings,
                    json_t *failed)
{
    kp_plan plan;
    bool ok = kp_begin_recall(workspace, sku, &plan, &cli->diag);
    plan.takes_failed = true;
    ok = ok && kp_replay_plan(&plan, &cli->diag);
    if (ok)
        kp_add_to_findings(findings, &plan);
    if (ok && kp_is_broken(&plan)) {
        json_array_append_new(failed, kp_json_text(sku->name));
        kp_fail(&cli->diag, sku->place, "the last pack of SKU '%s' failed", sku->name);
        kp_cure(&cli->diag,
                "mend the references listed as `missing` or `barred`, and pack it again");
    }
    kp_free_plan(&plan);
    return ok;
}

bool kp_audit_skus(kp_cli *cli, kp_workspace *workspace, unsigned gates)
{
    kp_findings findings = kp_begin_findings(workspace->project, &workspace->catalog);
    json_t *failed = json_array();
    bool ok = workspace->project->skus.count ||
              kp_fail(&cli->diag, KP_IN(KP_PROJECT_FILE), "there is no SKU to judge from");
    KP_EACH (sku, &workspace->project->skus)
        ok &= add_sku(cli, workspace, sku, &findings, failed);
    ok = ok && kp_finish_findings(&findings, &cli->diag);
    if (ok)
        print_findings(cli, &findings, failed, gates);
    json_decref(failed);
    kp_free_findings(&findings);
    return ok;
}
