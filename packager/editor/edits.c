/* Each edit calls the functions that its command calls, so the files come out the same. */
#include "packager/editor/edits.h"

#include "base/text.h"
#include "packager/editor/messages.h"
#include "packager/editor/parts.h"
#include "packager/editor/routes.h"
#include "packager/store/assets.h"
#include "packager/store/move.h"
#include "packager/store/tags.h"

typedef struct editing {
    kp_exchange *x;
    kp_edit edit;
    kp_fields fields, unset;
    kp_strings assets;
    kp_move move;
} editing;

static bool read_fields(kp_exchange *x, const char *key, size_t fewest, bool need_values,
                        kp_fields *fields)
{
    kp_strings words;
    if (!kp_required_list(x, key, fewest, &words))
        return false;
    KP_EACH (word, &words) {
        char *name =
            kp_arena_format(&x->arena, "%s%s", kp_equal(key, "tags") ? KP_TAG_FIELD : "", *word);
        char *value = strchr(name, '=');
        if (value ? !value[1] : need_values)
            return kp_refuse(x, KP_HTTP_BAD_REQUEST, "'%s' has no value", *word);
        if (value)
            *value++ = '\0';
        kp_field field;
        if (!kp_parse_field(&field, name, value, KP_NOWHERE, &x->arena, &x->diag))
            return false;
        KP_PUSH(fields, field);
    }
    return true;
}

static bool read_assets(editing *e)
{
    return kp_required_list(e->x, "assets", 1, &e->assets);
}

static bool amend(editing *e)
{
    return read_assets(e) && read_fields(e->x, "set", 0, true, &e->fields) &&
           read_fields(e->x, "unset", 0, false, &e->unset) &&
           kp_amend_assets(&e->edit, &e->assets, &e->fields, &e->unset, &e->x->diag);
}

static bool forget(editing *e)
{
    return read_assets(e) && kp_forget_assets(&e->edit, &e->assets, &e->x->diag);
}

static bool set_tags(editing *e)
{
    return read_assets(e) && read_fields(e->x, "tags", 1, true, &e->fields) &&
           kp_amend_assets(&e->edit, &e->assets, &e->fields, &e->unset, &e->x->diag);
}

static bool read_tags(editing *e, size_t count)
{
    return read_fields(e->x, "tags", 1, false, &e->fields) &&
           (!count || e->fields.count == count ||
            kp_refuse(e->x, KP_HTTP_BAD_REQUEST, "this action takes %zu tag%s", count,
                      kp_plural(count)));
}

static bool unset_tag(editing *e)
{
    return read_assets(e) && read_tags(e, 1) &&
           kp_unset_tag(&e->edit, e->fields.items[0], &e->assets, &e->x->diag);
}

static bool declare_tags(editing *e)
{
    return read_tags(e, 0) && kp_declare_values(&e->edit, &e->fields, &e->x->diag);
}

static bool remove_tags(editing *e)
{
    return read_tags(e, 0) && kp_remove_tags(&e->edit, &e->fields, &e->x->diag);
}

static bool rename_tag(editing *e)
{
    if (!read_tags(e, 2))
        return false;
    kp_field from = e->fields.items[0], to = e->fields.items[1];
    if (!from.value != !to.value)
        return kp_refuse(e->x, KP_HTTP_BAD_REQUEST, "rename a key to a key, or a pair to a pair");
    return kp_rename_tag(&e->edit, from, to, &e->x->diag);
}

static json_t *breaks_json(const kp_move *move)
{
    json_t *list = json_array();
    KP_EACH (broken, &move->breaks)
        kp_json_push(list, kp_json_with_place(json_pack("{ss so so}", "kind", broken->kind, "text",
                                                        kp_json_text(broken->text), "now",
                                                        kp_json_text(broken->now)),
                                              broken->place));
    return list;
}

static bool move(editing *e)
{
    kp_exchange *x = e->x;
    const char *to = kp_required_text(x, "to");
    if (!to || !kp_required_list(x, "from", 1, &e->assets) ||
        !kp_move_assets(&e->edit, &e->assets, to, &e->move, &x->diag))
        return false;
    json_t *moves = json_array();
    KP_EACH (file, &e->move.files)
        kp_json_push(moves, json_pack("{so so}", "from", kp_json_text(file->from), "to",
                                      kp_json_text(file->to)));
    kp_json_set(x->json, "moves", moves);
    kp_json_set(x->json, "breaks", breaks_json(&e->move));
    return true;
}

static const struct action {
    const char *name, *label;
    bool (*apply)(editing *e);
} actions[] = {
    {"add", "Change", amend},
    {"rm", "Forget", forget},
    {"mv", "Move", move},
    {"tag set", "Tag", set_tags},
    {"tag unset", "Untag", unset_tag},
    {"tag add", "Add a tag", declare_tags},
    {"tag remove", "Remove a tag", remove_tags},
    {"tag rename", "Rename a tag", rename_tag},
};

static const struct action *find_action(kp_exchange *x)
{
    const char *name = kp_required_text(x, "action");
    for (size_t i = 0; name && i < KP_COUNT(actions); i++)
        if (kp_equal(actions[i].name, name))
            return &actions[i];
    if (name)
        kp_refuse(x, KP_HTTP_BAD_REQUEST, "there is no action '%s'", name);
    return NULL;
}

static const char *label_of(const editing *e, const struct action *action)
{
    const char *given = kp_optional_text(e->x, "label");
    if (given || !e->assets.count)
        return given ? given : action->label;
    if (e->assets.count == 1)
        return kp_arena_format(&e->x->arena, "%s %s", action->label, e->assets.items[0]);
    return kp_arena_format(&e->x->arena, "%s %zu assets", action->label, e->assets.count);
}

static void remember(const editing *e, const struct action *action, const kp_store *before)
{
    if (!e->edit.removed.count && !e->edit.added.count && !e->move.files.count)
        return;
    kp_history_step *step = kp_add_step(&e->x->editor->history, label_of(e, action));
    kp_note_records(step, before, &e->edit.store);
    KP_EACH (file, &e->move.files)
        if (file->from_path)
            kp_note_file(step, (kp_file_change){{file->from_path, file->to_path}});
}

/* A move has written itself. */
static bool write_edit(editing *e)
{
    if (e->move.files.count)
        return true;
    if (e->edit.is_dry_run) {
        kp_find_breaks(&e->edit, &e->move, &e->x->diag);
        kp_json_set(e->x->json, "breaks", breaks_json(&e->move));
    }
    return kp_write_edit(&e->edit, &e->x->diag);
}

static bool begin_edit(kp_exchange *x, kp_edit *edit, bool is_dry_run)
{
    const kp_view *view = &x->editor->view;
    const kp_project *loaded = view->workspace.loaded;
    x->json = json_object();
    *edit = (kp_edit){.lock.descriptor = -1};
    if (!loaded)
        return kp_fail(&x->diag, KP_IN(KP_PROJECT_FILE), "mend its errors first");
    /* Polling may not have seen the last changes yet. */
    bool is_known = !kp_is_view_broken(view) && !kp_why_polling(view->monitor);
    return kp_begin_edit_of(edit, loaded, is_known ? view->catalog : NULL, is_dry_run, &x->diag);
}

static void end_edit(kp_exchange *x, kp_edit *edit)
{
    kp_json_set(x->json, "removed", kp_json_count(edit->removed.count));
    kp_json_set(x->json, "added", kp_json_count(edit->added.count));
    kp_end_edit(edit);
}

static void add_versions(kp_exchange *x)
{
    const kp_view *view = &x->editor->view;
    const kp_project *project = view->workspace.project;
    kp_json_set(x->json, "kesa_version", kp_json_guid(project ? project->kesa_version : 0));
    kp_json_set(x->json, "ket_version", kp_json_guid(project ? project->ket_version : 0));
    kp_json_set(x->json, "catalog", kp_json_count(view->rows.revision));
    kp_json_set(x->json, "messages", kp_messages_json(&x->diag, view));
}

void kp_answer_change(kp_exchange *x, bool has_moved_files)
{
    kp_post_history(&x->editor->history, &x->editor->status);
    kp_refresh_after_edit(&x->editor->view, has_moved_files);
    add_versions(x);
}

bool kp_answer_edit(kp_exchange *x)
{
    const struct action *action = find_action(x);
    if (!action)
        return false;
    editing e = {x};
    bool is_dry_run = json_is_true(json_object_get(x->arguments, "dry_run"));
    bool ok = begin_edit(x, &e.edit, is_dry_run);
    kp_store before = kp_copy_store(&e.edit.store, &x->arena);
    ok = ok && action->apply(&e) && write_edit(&e);
    if (ok && !is_dry_run)
        remember(&e, action, &before);
    bool has_moved_files = e.move.files.count;
    end_edit(x, &e.edit);
    free(e.fields.items);
    free(e.unset.items);
    kp_free_move(&e.move);
    if (ok && is_dry_run)
        add_versions(x);
    else if (ok)
        kp_answer_change(x, has_moved_files);
    return ok;
}

/* The page names the step that it showed, in case another tab has added one since. */
static bool take_step(kp_exchange *x, kp_side side)
{
    kp_history *history = &x->editor->history;
    kp_history_step *step = kp_next_step(history, side);
    const char *verb = side == KP_BEFORE ? "undo" : "redo";
    if (!step)
        return kp_fail(&x->diag, KP_NOWHERE, "there is nothing to %s", verb);
    if (step->id != kp_optional_number(x, "id"))
        return kp_fail(&x->diag, KP_NOWHERE, "the next step to %s is now '%s'", verb, step->label);
    if (json_is_true(json_object_get(x->arguments, "skip"))) {
        kp_drop_step(history, step);
        kp_post_history(history, &x->editor->status);
        x->json = json_pack("{si si}", "removed", 0, "added", 0);
        add_versions(x);
        return true;
    }
    kp_edit edit;
    bool ok = begin_edit(x, &edit, false) && kp_restore_step(&edit, step, side, &x->diag);
    end_edit(x, &edit);
    if (!ok)
        return false;
    history->done = side == KP_BEFORE ? history->done - 1 : history->done + 1;
    kp_answer_change(x, step->files.count);
    return true;
}

bool kp_answer_undo(kp_exchange *x)
{
    return take_step(x, KP_BEFORE);
}

bool kp_answer_redo(kp_exchange *x)
{
    return take_step(x, KP_AFTER);
}
