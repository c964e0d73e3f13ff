#include "packager/action/reasons.h"

#include "base/text.h"
#include "packager/action/state.h"

static const char *find_reason(const kp_batch *batch, const kp_action *action,
                               const kp_finished *how, kp_history before, kp_history now,
                               kp_arena *arena)
{
    if (how->reason)
        return kp_arena_string(arena, how->reason);
    if (!before.settings)
        return "it is new to the cache";
    if (before.content != now.content)
        return "its file has changed";
    /* Each compression has a library of its own. */
    if (before.tools != now.tools && before.variant == now.variant &&
        before.settings == now.settings)
        return "keapack, or a library that it uses, has changed";
    if (before.settings != now.settings)
        return action->reason;
    if (before.variant != now.variant)
        return "it is new to this compression";
    if (how->has_warned)
        return batch->work == KP_SCANNING ? "its scan gives a warning" : "it gives a warning";
    if (batch->in_order)
        return batch->in_order;
    if (how->changed)
        return kp_arena_format(arena, "it depends on %s, which has changed", how->changed);
    return KP_LOST_FROM_CACHE;
}

void kp_log_action(kp_runner *runner, const kp_batch *batch, const kp_action *action,
                   const kp_finished *how)
{
    if (batch->work == KP_UNLISTED || action->is_unlisted)
        return;
    kp_history now = {(uint32_t)how->content.low, (uint32_t)action->settings.low | 1,
                      (uint16_t)action->tools.low, action->variant};
    kp_history before = kp_replace_history(runner, action, batch->work, now);
    if (!how->has_run)
        return;
    kp_work_log *log = &runner->log;
    kp_enter(runner->mutex);
    log->counts[batch->work]++;
    if (runner->options.explains)
        KP_PUSH(&log->list,
                (kp_work_done){kp_arena_string(&log->arena, action->name), batch->work,
                               find_reason(batch, action, how, before, now, &log->arena)});
    kp_leave(runner->mutex);
}

static int compare_names(const void *left, const void *right)
{
    const kp_work_done *a = left, *b = right;
    return kp_compare_folded(a->name, b->name, SIZE_MAX);
}

void kp_sort_log(kp_runner *runner, size_t first)
{
    kp_work_log *log = &runner->log;
    if (log->list.count > first)
        kp_sort(log->list.items + first, log->list.count - first, sizeof *log->list.items,
                compare_names);
}
