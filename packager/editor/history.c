#include "packager/editor/history.h"

#include "base/text.h"
#include "packager/editor/exchange.h"

enum { MOST_STEPS = 200 };

void kp_drop_step(kp_history *history, kp_history_step *step)
{
    size_t index = (size_t)(step - history->steps.items);
    free(step->records.items);
    free(step->files.items);
    kp_arena_free(&step->arena);
    memmove(step, step + 1, (--history->steps.count - index) * sizeof *step);
    history->done -= index < history->done;
}

static void drop_steps_from(kp_history *history, size_t first)
{
    while (history->steps.count > first)
        kp_drop_step(history, &history->steps.items[history->steps.count - 1]);
}

void kp_free_history(kp_history *history)
{
    drop_steps_from(history, 0);
    free(history->steps.items);
}

kp_history_step *kp_add_step(kp_history *history, const char *label)
{
    drop_steps_from(history, history->done);
    if (history->steps.count == MOST_STEPS)
        kp_drop_step(history, history->steps.items);
    KP_PUSH(&history->steps, (kp_history_step){++history->last_id});
    kp_history_step *step = &history->steps.items[history->done++];
    step->label = kp_arena_string(&step->arena, label);
    return step;
}

kp_history_step *kp_next_step(const kp_history *history, kp_side towards)
{
    if (towards == KP_BEFORE)
        return history->done ? &history->steps.items[history->done - 1] : NULL;
    return history->done < history->steps.count ? &history->steps.items[history->done] : NULL;
}

static json_t *step_json(const kp_history_step *step)
{
    return step ? json_pack("{so so}", "id", kp_json_count(step->id), "label",
                            kp_json_text(step->label))
                : json_null();
}

void kp_post_history(const kp_history *history, kp_status *status)
{
    kp_post_status(status, json_pack("{so so}", "undo", step_json(kp_next_step(history, KP_BEFORE)),
                                     "redo", step_json(kp_next_step(history, KP_AFTER))));
}

static void copy_fields(kp_fields *fields, kp_arena *arena)
{
    *fields = (kp_fields){kp_arena_copy(arena, fields->items, fields->count, sizeof(kp_field)),
                          fields->count};
}

static kp_records copy_records(const kp_records *records, kp_arena *arena)
{
    size_t count = records->all.count;
    kp_records copy = {
        .all = {kp_arena_copy(arena, records->all.items, count, sizeof(kp_stored)), count}};
    KP_EACH (record, &copy.all)
        copy_fields(&record->fields, arena);
    return copy;
}

kp_store kp_copy_store(const kp_store *store, kp_arena *arena)
{
    return (kp_store){copy_records(&store->assets, arena), copy_records(&store->tags, arena)};
}

uint64_t kp_store_version(const kp_store *store)
{
    uint64_t versions[] = {kp_records_version(&store->assets), kp_records_version(&store->tags)};
    return kp_hash(versions, sizeof versions);
}

static const char *keep_text(const char *text, kp_arena *arena)
{
    return text ? kp_arena_string(arena, text) : NULL;
}

static kp_stored keep_record(kp_stored record, kp_arena *arena)
{
    record.name = keep_text(record.name, arena);
    record.value = keep_text(record.value, arena);
    record.above = keep_text(record.above, arena);
    record.beside = keep_text(record.beside, arena);
    copy_fields(&record.fields, arena);
    KP_EACH (field, &record.fields)
        *field =
            (kp_field){field->kind, keep_text(field->key, arena), keep_text(field->value, arena)};
    return record;
}

/* An edit only appends to a store's records, so the two lists match by index. */
static void note_changes(kp_history_step *step, const kp_records *before, const kp_records *after)
{
    for (size_t i = 0; i < after->all.count; i++) {
        kp_stored now = after->all.items[i];
        kp_stored old = i < before->all.count
                            ? before->all.items[i]
                            : (kp_stored){now.kind, now.name, now.value, .is_gone = true};
        if (!kp_same_record(&old, &now) || !kp_same_comments(&old, &now))
            KP_PUSH(&step->records, (kp_record_change){{keep_record(old, &step->arena),
                                                        keep_record(now, &step->arena)}});
    }
}

void kp_note_records(kp_history_step *step, const kp_store *before, const kp_store *after)
{
    note_changes(step, &before->assets, &after->assets);
    note_changes(step, &before->tags, &after->tags);
    step->versions[KP_BEFORE] = kp_store_version(before);
    step->versions[KP_AFTER] = kp_store_version(after);
}

void kp_note_file(kp_history_step *step, kp_file_change change)
{
    for (kp_side side = KP_BEFORE; side <= KP_AFTER; side++)
        change.paths[side] = keep_text(change.paths[side], &step->arena);
    KP_PUSH(&step->files, change);
}
