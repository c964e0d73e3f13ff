#include "packager/scan/survey.h"

#include "base/threads.h"
#include "packager/action/facts.h"
#include "packager/scan/ends.h"

enum { FILES_AT_A_TIME = 64 };

typedef struct survey {
    kp_scans_ahead *ahead;
    KP_ARRAY(kp_scanned *) files, products;
    kp_digest tools;
} survey;

/* 0 after a failure. */
static uint8_t look_at_ends(const kp_project *project, const kp_source *file, kp_diag *diag)
{
    kp_scan scan = {0};
    bool is_stock, ok = kp_scan_ends(project, file, &scan, &is_stock, diag);
    unsigned marks = KP_ENDS_SEEN | (scan.has_own_footer ? KP_HAS_FOOTER : 0u);
    kp_free_scan(&scan);
    return ok ? (uint8_t)(marks | (is_stock ? KP_SUGGESTS_STOCK : 0u)) : 0;
}

static bool survey_some(void *context, size_t item, unsigned worker)
{
    (void)worker;
    const survey *s = context;
    const kp_catalog *catalog = s->ahead->catalog;
    for (size_t i = item * FILES_AT_A_TIME; i < s->files.count && i / FILES_AT_A_TIME == item;
         i++) {
        kp_scanned *entry = s->files.items[i];
        kp_diag trouble = {0};
        entry->marks = look_at_ends(catalog->project, entry->file, &trouble);
        kp_add_marks(catalog->runner, entry->file, entry->marks);
        kp_keep_trouble(entry, &trouble);
    }
    return !kp_is_cancelled(kp_options_of(catalog->runner)->progress);
}

/* A product has no stamp to keep facts by, so looking at it is an action. */
static bool describe(void *context, size_t number, kp_action *action)
{
    const survey *s = context;
    const kp_source *file = s->products.items[number]->file;
    *action = (kp_action){file, file->name, s->tools, .cost = file->stamp.size};
    kp_digest_add_string(&action->settings, file->name);
    return true;
}

static kp_outcome run(kp_call *call, kp_diag *diag)
{
    const survey *s = call->context;
    uint8_t marks = look_at_ends(s->ahead->catalog->project, call->action->source, diag);
    if (marks)
        kp_append(&call->note, &marks, 1);
    return marks ? KP_SUCCEEDED : KP_FAILED;
}

static bool survey_products(survey *s, kp_diag *diag)
{
    s->tools = kp_tools_digest(NULL);
    kp_batch batch = {"ends",       KP_UNLISTED,          .count = s->products.count,
                      .context = s, .describe = describe, .run = run};
    kp_results results;
    bool ok = kp_run_actions(s->ahead->catalog->runner, &batch, &results, diag);
    for (size_t i = 0; ok && i < batch.count; i++) {
        kp_result result = kp_result_of(&results, i);
        kp_diag trouble = {0};
        if (kp_report_result(&result, &trouble))
            s->products.items[i]->marks = result.note[0];
        kp_keep_trouble(s->products.items[i], &trouble);
    }
    kp_free_results(&results);
    return ok;
}

static int compare_assets(const void *a, const void *b)
{
    return KP_ORDER((*(kp_scanned *const *)a)->asset, (*(kp_scanned *const *)b)->asset);
}

bool kp_survey_ends(kp_scans_ahead *ahead, kp_diag *diag)
{
    kp_runner *runner = ahead->catalog->runner;
    survey s = {ahead};
    KP_EACH (entry, &ahead->entries) {
        if (entry->file && entry->file->product)
            KP_PUSH(&s.products, entry);
        else if (entry->file &&
                 !((entry->marks = (uint8_t)kp_marks_of(runner, entry->file)) & KP_ENDS_SEEN))
            KP_PUSH(&s.files, entry);
    }
    /* In the order of their names, files tend to lie near each other on the disk. */
    KP_SORT(&s.files, compare_assets);
    kp_for_each((s.files.count + FILES_AT_A_TIME - 1) / FILES_AT_A_TIME,
                kp_options_of(runner)->jobs, survey_some, &s);
    bool ok = kp_check_not_cancelled(kp_options_of(runner)->progress, diag) &&
              (!s.products.count || survey_products(&s, diag));
    free((void *)s.files.items);
    free((void *)s.products.items);
    return ok;
}
