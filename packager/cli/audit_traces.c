/* `audit --trace`. */
#include "base/text.h"
#include "packager/audit/trace.h"
#include "packager/cli/auditing.h"

#include <inttypes.h>

const char *const kp_play_keys[KP_PLAY_KINDS] = {"absent", "probed", "never_loaded", "only_needed"};

static const struct {
    const char *title, *columns, *remark;
} layouts[KP_PLAY_KINDS] = {
    [KP_PLAY_ABSENT] = {"Asked for and absent", "count guid name reason"},
    [KP_PLAY_PROBED] = {"Probed for and absent", "count guid name reason"},
    [KP_PLAY_NEVER_LOADED] = {"Shipped but never loaded", "stored name"},
    [KP_PLAY_ONLY_NEEDED] = {"Never looked up, but needed by what was", "stored name",
                             "The game may have read these through kea_load_order, or not at all."},
};

/* The only SKU that ships all that was found, and nothing that was missed. */
static const kp_sku *guess_sku(kp_cli *cli, kp_workspace *workspace, const kp_trace *trace)
{
    const kp_sku *guess = NULL;
    kp_buffer names = {0};
    size_t fits = 0;
    bool ok = true;
    KP_EACH (sku, &workspace->project->skus) {
        kp_plan plan;
        ok &= kp_recall_plan(workspace, sku, &plan, &cli->diag);
        if (ok && !kp_count_misfits(trace, &plan)) {
            kp_append_format(&names, "%s%s", fits++ ? ", " : "", sku->name);
            guess = sku;
        }
        kp_free_plan(&plan);
    }
    if (!ok || fits != 1) {
        kp_fail(&cli->diag, KP_NOWHERE, "cannot tell which SKU the trace is of%s%s",
                !ok    ? ""
                : fits ? ": it fits "
                       : ": it fits none",
                ok ? kp_buffer_text(&names) : "");
        kp_cure(&cli->diag, "give --sku NAME, or start the trace with the line 'sku NAME'");
        guess = NULL;
    }
    kp_buffer_free(&names);
    return guess;
}

static const kp_sku *choose_sku(kp_cli *cli, kp_workspace *workspace, const kp_trace *trace)
{
    const char *name = kp_option_value(cli, "--sku");
    if (name || trace->sku)
        return kp_find_sku(workspace->project, name ? name : trace->sku, &cli->diag);
    return workspace->project->skus.count == 1 ? workspace->project->skus.items
                                               : guess_sku(cli, workspace, trace);
}

typedef struct printing {
    kp_play play;
    kp_diag *diag;
} printing;

static json_t *play_item(const void *context, unsigned kind, size_t index)
{
    const printing *p = context;
    return kp_play_json(&p->play, (kp_play_kind)kind, index, p->diag);
}

static void print_play(kp_cli *cli, const kp_trace *trace, kp_plan *plan, unsigned gates)
{
    const char *sku = plan->sku->name;
    size_t misfits = kp_count_misfits(trace, plan);
    if (misfits) {
        kp_warn(&cli->diag, KP_NOWHERE, "the trace and SKU '%s' disagree about %zu asset%s", sku,
                misfits, kp_plural(misfits));
        kp_cure(&cli->diag, "play the present build of this SKU, or name the right one with --sku");
    }
    if (!cli->json)
        kp_print_line("Judged from %" PRIu64 " look-up%s in %s; %" PRIu64
                      " by tags or type found nothing",
                      trace->lookups, kp_plural(trace->lookups), sku, trace->empty_queries);
    kp_begin_audit(cli, json_pack("{so sI sI}", "sku", kp_json_text(sku), "lookups",
                                  (json_int_t)trace->lookups, "empty_queries",
                                  (json_int_t)trace->empty_queries));
    printing p = {kp_judge_play(trace, plan), &cli->diag};
    for (unsigned kind = 0; kind < KP_PLAY_KINDS; kind++) {
        kp_audit_list list = {kp_play_keys[kind],
                              layouts[kind].title,
                              layouts[kind].columns,
                              layouts[kind].remark,
                              p.play.lists[kind].count,
                              play_item,
                              &p,
                              kind};
        kp_print_audit_list(cli, &list, gates);
    }
    kp_end_audit(cli);
    kp_free_play(&p.play);
}

bool kp_audit_traces(kp_cli *cli, kp_workspace *workspace, unsigned gates)
{
    kp_trace trace = {0};
    kp_strings paths = kp_option_values(cli, "--trace");
    bool ok = true;
    KP_EACH (path, &paths)
        ok &= kp_read_trace(&trace, *path, &cli->diag);
    const kp_sku *sku = ok ? choose_sku(cli, workspace, &trace) : NULL;
    kp_plan plan = {0};
    ok = sku && kp_recall_plan(workspace, sku, &plan, &cli->diag);
    if (ok)
        print_play(cli, &trace, &plan, gates);
    kp_free_plan(&plan);
    kp_free_trace(&trace);
    return ok;
}
