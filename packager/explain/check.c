#include "packager/explain/check.h"

#include "packager/explain/chain.h"
#include "packager/plan/bars.h"
#include "packager/scan/absence.h"

/* Of a longer chain, the root and this many of the last links are shown. */
enum { LONGEST_SHOWN_CHAIN = 32 };

static void detail_chain(kp_tracer *tracer, const kp_gap *gap, kp_diag *diag)
{
    kp_chain chain = {0};
    if (gap->from == KP_NONE)
        kp_chain_of_root(tracer, &gap->root, &chain);
    else
        kp_chain_to_asset(tracer, gap->from, LONGEST_SHOWN_CHAIN, &chain);
    KP_PUSH(&chain.steps, (kp_step){KP_STEP_ASSET, gap->written, gap->place});
    kp_strings lines = kp_format_chain(&chain, &tracer->arena);
    KP_EACH (line, &lines)
        kp_detail(diag, "%s", *line);
    if (chain.advice && gap->kind == KP_GAP_BARRED)
        kp_detail(diag, "(%s)", chain.advice);
    if (gap->candidates)
        kp_detail(diag, "the candidates are %s", gap->candidates);
    free(chain.steps.items);
}

void kp_detail_chain(const kp_plan *plan, uint32_t asset, kp_diag *diag)
{
    kp_tracer tracer = {plan};
    kp_chain chain = {0};
    kp_chain_to_asset(&tracer, asset, LONGEST_SHOWN_CHAIN, &chain);
    kp_strings lines = kp_format_chain(&chain, &tracer.arena);
    kp_detail(diag, "SKU '%s' needs it by way of:", plan->sku->name);
    KP_EACH (line, &lines)
        kp_detail(diag, "%s", *line);
    free(chain.steps.items);
    kp_free_tracer(&tracer);
}

static void report_barred(kp_tracer *tracer, const kp_gap *gap, kp_diag *diag)
{
    const char *rule = kp_describe_bar(tracer->plan, gap->asset, &tracer->arena, diag);
    kp_fail(diag, gap->place, "SKU '%s' needs '%s', which is barred by %s", tracer->plan->sku->name,
            gap->name, rule);
    detail_chain(tracer, gap, diag);
    kp_cure(diag, "remove the reference or make it weak; or, if the game copes without the asset, "
                  "bar it with `omit` instead");
}

static void report_ingredient(kp_tracer *tracer, const kp_gap *gap, kp_diag *diag)
{
    const kp_plan *plan = tracer->plan;
    kp_fail(diag, gap->place, "in SKU '%s', '%s' %s '%s', which is barred by %s", plan->sku->name,
            plan->catalog->assets.items[gap->from].name, gap->route, gap->name,
            kp_describe_bar(plan, gap->asset, &tracer->arena, diag));
    detail_chain(tracer, gap, diag);
    kp_cure(diag, "bar both, or keep them apart; or, if its content may ship inside other assets, "
                  "bar it with `omit` instead");
}

static void report_missing(kp_tracer *tracer, const kp_gap *gap, kp_guesser *guesser, kp_diag *diag)
{
    kp_absence why =
        kp_explain_absence(tracer->plan->project, guesser, gap->written, gap->name, &tracer->arena);
    kp_fail(diag, gap->place, "SKU '%s' needs '%s', which %s", tracer->plan->sku->name,
            gap->written, why.cause);
    detail_chain(tracer, gap, diag);
    kp_cure(diag, "%s", why.cure);
}

bool kp_check_plan(const kp_plan *plan, kp_diag *diag)
{
    size_t errors = diag->errors;
    kp_guesser guesser = {.catalog = plan->catalog};
    kp_tracer tracer = {plan};
    kp_table ingredients = {0}; /* one atlas or tileset goes into many assets */
    KP_EACH (gap, &plan->gaps) {
        uint32_t number = (uint32_t)(gap - plan->gaps.items);
        if (gap->route && kp_table_add(&ingredients, gap->asset, number) == number)
            report_ingredient(&tracer, gap, diag);
        else if (gap->kind == KP_GAP_BARRED && !gap->route)
            report_barred(&tracer, gap, diag);
        else if (gap->kind == KP_GAP_MISSING)
            report_missing(&tracer, gap, &guesser, diag);
    }
    kp_table_free(&ingredients);
    kp_free_tracer(&tracer);
    kp_free_guesser(&guesser);
    kp_check_unique(plan, diag);
    return diag->errors == errors;
}
