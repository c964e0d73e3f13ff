/* `audit` across all SKUs. */
#include "base/text.h"
#include "packager/audit/findings.h"
#include "packager/cli/auditing.h"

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

static void print_findings(kp_cli *cli, const kp_findings *findings, const kp_judged_packs *packs,
                           unsigned gates)
{
    json_t *skus = json_array(), *failed = json_array();
    kp_buffer names = {0};
    KP_EACH (pack, &packs->list) {
        const kp_sku *sku = pack->sku;
        json_array_append_new(skus, kp_json_text(sku->name));
        kp_append_format(&names, "%s%s", names.size ? ", " : "", sku->name);
    }
    KP_EACH (sku, &findings->failed_skus)
        json_array_append_new(failed, kp_json_text(findings->project->skus.items[*sku].name));
    size_t unused = findings->unused.count;
    if (!cli->json)
        kp_print_line("Judged from %s: %zu unused file%s, %s", names.data, unused,
                      kp_plural(unused), kp_format_size(findings->unused_bytes).text);
    kp_buffer_free(&names);
    kp_begin_audit(cli, json_pack("{so so so sI}", "skus", skus, "packs",
                                  kp_judged_packs_json(packs), "failed_skus", failed,
                                  "unused_bytes", (json_int_t)findings->unused_bytes));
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
        if (kind == KP_UNUSED && findings->failed_skus.count)
            list.remark =
                "Delete none until every SKU packs: a missing or barred asset may need them.";
        kp_print_audit_list(cli, &list, gates);
    }
    kp_end_audit(cli);
}

bool kp_audit_skus(kp_cli *cli, const kp_replayer *replayer, unsigned gates)
{
    kp_findings findings;
    bool ok = kp_audit_project(&findings, replayer, &cli->diag);
    if (ok)
        print_findings(cli, &findings, replayer->judged, gates);
    kp_free_findings(&findings);
    return ok;
}
