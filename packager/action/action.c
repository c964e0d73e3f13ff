/* Recalls what it can of a batch, and spreads the rest over the threads. */
#include "base/path.h"
#include "base/text.h"
#include "packager/action/fetch.h"
#include "packager/action/group.h"
#include "packager/action/reasons.h"
#include "packager/action/results.h"
#include "packager/action/sender.h"
#include "packager/action/state.h"

/* A group ends once it has this cost. */
enum { GROUP_COST = 256 << 10 };

static uint32_t recall(const kp_run *run, size_t number, const kp_action *action)
{
    kp_digest content;
    const char *changed;
    if (run->batch->in_order || run->batch->always_runs ||
        !kp_recall_input(run->runner, run->batch, action, &content))
        return KP_NONE;
    kp_digest key = kp_action_key(run->batch, action, content);
    uint32_t item = kp_find_fresh(run->results->cache, run->batch, number, key, &changed);
    if (item != KP_NONE && action->is_shared)
        kp_offer_result(run->runner, key, item, false);
    return item;
}

/* It depends on the action alone, so that all processes agree on it whatever else they lack. */
static uint64_t subject_of(const kp_batch *batch, const kp_action *action)
{
    const char *name = action->name;
    size_t length =
        action->cost >= KP_SLOW_COST ? strlen(name) : (size_t)(kp_path_leaf(name) - name);
    return kp_hash(name, length) ^ kp_hash(batch->kind, strlen(batch->kind));
}

static void want(kp_run *run, size_t number, const kp_action *action)
{
    uint64_t subject = subject_of(run->batch, action);
    kp_group *last = run->groups.count ? &run->groups.items[run->groups.count - 1] : NULL;
    /* Groups are small enough that a short batch, too, has some for every thread. */
    size_t most = run->batch->count / (8 * (size_t)run->runner->options.jobs) + 1;
    if (!last || last->subject != subject || last->cost >= GROUP_COST || last->count >= most ||
        last->count == KP_GROUP_ACTIONS || action->cost >= KP_SLOW_COST || last->streams ||
        action->streams) {
        KP_PUSH(&run->groups, (kp_group){.first = (uint32_t)run->wanted.count,
                                         .subject = subject,
                                         .streams = action->streams});
        last = &run->groups.items[run->groups.count - 1];
    }
    last->count++;
    last->cost += action->cost;
    KP_PUSH(&run->wanted, (uint32_t)number);
}

static void recall_or_want(kp_run *run, size_t number)
{
    kp_action action = {0};
    run->results->items[number] = KP_NONE;
    if (!run->batch->describe(run->batch->context, number, &action))
        return;
    if (!run->results->cache)
        run->results->cache = kp_cache_of(run->runner);
    run->results->items[number] = recall(run, number, &action);
    if (run->results->items[number] == KP_NONE)
        want(run, number, &action);
}

/* The others keep their order, so that blobs lie in the cache much as they will in a pack. */
static int compare_groups(const void *left, const void *right)
{
    const kp_group *a = left, *b = right;
    if (a->cost != b->cost && (a->cost >= KP_SLOW_COST || b->cost >= KP_SLOW_COST))
        return KP_ORDER(b->cost, a->cost);
    return KP_ORDER(a->first, b->first);
}

static bool visit_group(void *context, size_t item, unsigned worker)
{
    kp_run *run = context;
    const kp_group *group = &run->groups.items[item];
    return group->streams || kp_run_group(run, group, run->batch->in_order != NULL, worker);
}

static bool visit_put_off(void *context, size_t item, unsigned worker)
{
    kp_run *run = context;
    return kp_run_group(run, &run->put_off.items[item], true, worker);
}

static bool run_wanted(kp_run *run)
{
    unsigned jobs = run->batch->in_order ? 1 : run->runner->options.jobs;
    if (!run->batch->in_order)
        KP_SORT(&run->groups, compare_groups);
    KP_EACH (group, &run->groups)
        if (group->streams && !kp_run_group(run, group, true, 0))
            return false;
    run->put_off.count = 0;
    return kp_for_each(run->groups.count, jobs, visit_group, run) &&
           kp_for_each(run->put_off.count, jobs, visit_put_off, run);
}

/* Equal actions run once: the others wait for a second round, in which they are recalled. */
static void run_rounds(kp_run *run)
{
    if (run->batch->activity)
        kp_report_progress(run->runner->options.progress, run->batch->activity, 0,
                           run->wanted.count);
    run->shares_work = !run->batch->in_order;
    run->cache_was_empty = !kp_cache_has_blobs(run->results->cache);
    if (!run_wanted(run) || !run->waiting.count)
        return;
    run->shares_work = run->cache_was_empty = false;
    run->wanted.count = run->groups.count = run->done = 0;
    KP_SORT(&run->waiting, kp_compare_indices);
    KP_EACH (number, &run->waiting) {
        kp_action action = {0};
        run->batch->describe(run->batch->context, *number, &action);
        want(run, *number, &action);
    }
    run_wanted(run);
}

bool kp_run_actions(kp_runner *runner, const kp_batch *batch, kp_results *results, kp_diag *diag)
{
    *results = (kp_results){.items = kp_alloc(batch->count, sizeof *results->items)};
    kp_run run = {runner, batch, results, .first_failure = SIZE_MAX};
    for (size_t number = 0; number < batch->count; number++)
        recall_or_want(&run, number);
    if (!run.wanted.count)
        return kp_check_not_cancelled(runner->options.progress, diag);

    size_t logged = runner->log.list.count;
    kp_expect_items(results->cache, run.wanted.count);
    run.mutex = kp_new_mutex();
    run.workers = kp_new_workers(runner->options.jobs);
    if (kp_fetch_shared(runner, batch, &run.wanted, &run.fatal))
        run_rounds(&run);
    kp_sort_log(runner, logged);
    bool ok = !run.fatal.errors;
    kp_diag_merge(diag, &run.fatal);
    kp_diag_free(&run.fatal);
    kp_free_workers(run.workers, runner->options.jobs);
    kp_free_mutex(run.mutex);
    kp_table_free(&run.running);
    free(run.wanted.items);
    free(run.groups.items);
    free(run.waiting.items);
    free(run.put_off.items);
    return ok;
}
