/* Puts a plan's gaps into words. */
#include "packager/plan/bars.h"
#include "packager/plan/steps.h"
#include "packager/plan/trail.h"
#include "packager/scan/absence.h"

/* Of a longer chain, the root and this many of the last links are shown. */
enum { LONGEST_SHOWN_CHAIN = 32 };

static void detail_chain(kp_plan *plan, const kp_gap *gap, kp_diag *diag)
{
    kp_trail trail = {0};
    if (gap->from == KP_NONE)
        kp_trail_of_root(plan, &gap->root, &trail);
    else
        kp_trail_to_asset(plan, gap->from, LONGEST_SHOWN_CHAIN, &trail);
    KP_PUSH(&trail.steps, (kp_step){KP_STEP_ASSET, gap->written, gap->place});
    kp_strings lines = kp_word_trail(plan, &trail);
    KP_EACH (line, &lines)
        kp_detail(diag, "%s", *line);
    if (trail.advice && gap->kind == KP_GAP_BARRED)
        kp_detail(diag, "(%s)", trail.advice);
    free(trail.steps.items);
}

static void report_barred(kp_plan *plan, const kp_gap *gap, kp_diag *diag)
{
    const char *rule = kp_describe_bar(plan, gap->asset, diag);
    kp_fail(diag, gap->place, "SKU '%s' needs '%s', which is barred by %s", plan->sku->name,
            gap->name, rule);
    detail_chain(plan, gap, diag);
    kp_cure(diag, "remove the reference or make it weak; or, if the game copes without the asset, "
                  "bar it with `omit` instead");
}

static void report_missing(kp_plan *plan, const kp_gap *gap, kp_guesser *guesser, kp_diag *diag)
{
    kp_absence why =
        kp_explain_absence(plan->project, guesser, gap->written, gap->name, &plan->arena);
    kp_fail(diag, gap->place, "SKU '%s' needs '%s', which %s", plan->sku->name, gap->written,
            why.cause);
    detail_chain(plan, gap, diag);
    kp_cure(diag, "%s", why.cure);
}

bool kp_check_plan(kp_plan *plan, kp_diag *diag)
{
    size_t errors = diag->errors;
    kp_guesser guesser = {.catalog = plan->catalog};
    KP_EACH (gap, &plan->gaps) {
        if (gap->kind == KP_GAP_BARRED)
            report_barred(plan, gap, diag);
        else if (gap->kind == KP_GAP_MISSING)
            report_missing(plan, gap, &guesser, diag);
    }
    kp_free_guesser(&guesser);
    kp_check_unique(plan, diag);
    return diag->errors == errors;
}
