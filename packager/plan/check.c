/* Puts a plan's gaps into words. */
#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/catalog/similar.h"
#include "packager/plan/bars.h"
#include "packager/plan/steps.h"
#include "packager/plan/trail.h"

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

static bool is_on_disk(kp_plan *plan, const char *name)
{
    KP_EACH (folder, &plan->project->folders)
        if (kp_starts_with(name, folder->at) &&
            kp_look(kp_path_join(&plan->arena, folder->dir, name + strlen(folder->at)), NULL) ==
                KP_FILE)
            return true;
    return false;
}

static void report_missing(kp_plan *plan, const kp_gap *gap, kp_guesser *guesser, kp_diag *diag)
{
    const char *what = "does not exist", *cure = NULL;
    if (!gap->name)
        what = "matches no asset";
    else if (kp_starts_with(gap->name, "../"))
        what = "is outside the asset folder";
    else if (kp_strings_have(&plan->catalog->dangling, gap->name))
        what = "is a link that leads nowhere";
    else if (kp_globs_select(&plan->project->ignore, gap->name))
        what = "is no asset, because of the project's `ignore`";
    else if (is_on_disk(plan, gap->name)) {
        what = "is no asset, like all dot files, backups, packs and keapack's own files";
        cure = "rename the file, or remove the reference";
    }
    kp_fail(diag, gap->place, "SKU '%s' needs '%s', which %s", plan->sku->name, gap->written, what);
    detail_chain(plan, gap, diag);
    const char *similar = gap->name ? kp_similar_name(guesser, gap->name) : NULL;
    if (cure)
        kp_cure(diag, "%s", cure);
    else if (similar)
        kp_cure(diag, "did you mean '%s'?", similar);
    else
        kp_cure(diag, "add the file or remove the reference; if it is known to dangle, list it in "
                      "the project's `allow_missing`");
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
