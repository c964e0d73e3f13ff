/* `audit --trace`. */
#include "base/text.h"
#include "packager/audit/trace.h"
#include "packager/cli/auditing.h"

#include <inttypes.h>

const char *const kp_play_keys[KP_PLAY_KINDS] = {"unshipped", "absent", "probed", "never_loaded",
                                                 "only_needed"};

static const struct {
    const char *title, *columns, *remark;
} layouts[KP_PLAY_KINDS] = {
    [KP_PLAY_UNSHIPPED] = {"Asked for and not shipped, though nothing bars it", "count guid name",
                           "Give each an ID in code, or a reference in data, or `keep` it."},
    [KP_PLAY_ABSENT] = {"Asked for and absent", "count guid name reason"},
    [KP_PLAY_PROBED] = {"Probed for and absent", "count guid name reason"},
    [KP_PLAY_NEVER_LOADED] = {"Shipped but never loaded", "stored name"},
    [KP_PLAY_ONLY_NEEDED] = {"Never looked up, but needed by what was", "stored name",
                             "The game may have read these through kea_load_order, or not at all."},
};

static const kp_sku *choose_sku(kp_cli *cli, const kp_replayer *replayer, const kp_trace *trace)
{
    const kp_project *project = replayer->catalog->project;
    const char *name = kp_option_value(cli, "--sku");
    if (name || trace->sku)
        return kp_find_sku(project, name ? name : trace->sku, &cli->diag);
    kp_replayer guessing = *replayer;
    guessing.judged = NULL;
    return project->skus.count == 1 ? project->skus.items
                                    : kp_guess_sku(trace, &guessing, &cli->diag);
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

static void print_play(kp_cli *cli, const kp_trace *trace, const kp_replay *replay,
                       const kp_judged_packs *packs, unsigned gates)
{
    const char *sku = replay->plan.sku->name;
    size_t misfits = kp_count_misfits(trace, &replay->plan);
    if (misfits) {
        kp_warn(&cli->diag, KP_NOWHERE, "the trace and SKU '%s' disagree about %zu asset%s", sku,
                misfits, kp_plural(misfits));
        kp_cure(&cli->diag, "play the present build of this SKU, or name the right one with --sku");
    }
    if (!cli->json)
        kp_print_line("Judged from %" PRIu64 " look-up%s in %s; %" PRIu64
                      " by tags or type found nothing",
                      trace->lookups, kp_plural(trace->lookups), sku, trace->empty_queries);
    kp_begin_audit(cli,
                   json_pack("{so so sI sI}", "sku", kp_json_text(sku), "packs",
                             kp_judged_packs_json(packs), "lookups", (json_int_t)trace->lookups,
                             "empty_queries", (json_int_t)trace->empty_queries));
    printing p = {kp_judge_play(trace, replay), &cli->diag};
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

bool kp_audit_traces(kp_cli *cli, const kp_replayer *replayer, unsigned gates)
{
    kp_trace trace = {0};
    kp_strings paths = kp_option_values(cli, "--trace");
    bool ok = true;
    KP_EACH (path, &paths)
        ok &= kp_read_trace(&trace, *path, &cli->diag);
    const kp_sku *sku = ok ? choose_sku(cli, replayer, &trace) : NULL;
    kp_replay replay = {0};
    ok = sku && kp_replay_sku(&replay, replayer, sku, &cli->diag);
    if (ok)
        print_play(cli, &trace, &replay, replayer->judged, gates);
    kp_free_replay(&replay);
    kp_free_trace(&trace);
    return ok;
}
