#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/pack_options.h"
#include "packager/cli/pack_result.h"
#include "packager/formats/json.h"
#include "packager/live/session.h"

enum { MOST_NAMED = 3 };

typedef struct watch {
    kp_cli *cli;
    kp_workspace workspace;
    kp_table said; /* hashes of the last request's messages */
    bool has_failed, has_packed;
    const char *polling;
} watch;

static uint64_t hash_message(const kp_message *message)
{
    kp_digest digest = {message->place.line};
    kp_digest_add_string(&digest, message->place.file ? message->place.file : "");
    kp_digest_add_string(&digest, message->cause);
    KP_EACH (line, &message->details)
        kp_digest_add_string(&digest, *line);
    return digest.low;
}

/* Prints the messages that the last request did not have. Returns whether the list has changed. */
static bool print_news(watch *w, const kp_diag *diag)
{
    kp_table said = {0};
    kp_diag news = {0};
    KP_EACH (message, &diag->messages) {
        uint64_t hash = hash_message(message);
        if (kp_table_get(&w->said, hash) == KP_NONE && kp_table_get(&said, hash) == KP_NONE)
            kp_diag_copy(&news, &(kp_diag){.messages = {message, 1}});
        kp_table_set(&said, hash, 0);
    }
    bool has_changed = news.messages.count || said.count != w->said.count;
    kp_print_diag(&news);
    kp_table_free(&w->said);
    w->said = said;
    return has_changed;
}

static void append_names(kp_buffer *line, const char *verb, const json_t *names)
{
    size_t count = json_array_size(names);
    if (count)
        kp_append_format(line, "%s%s ", line->size ? "; " : "", verb);
    for (size_t i = 0; i < count && i < MOST_NAMED; i++)
        kp_append_format(line, "%s%s", i ? ", " : "", json_string_value(json_array_get(names, i)));
    if (count > MOST_NAMED)
        kp_append_format(line, " and %zu more", count - MOST_NAMED);
}

static void print_line_of_json(const json_t *event)
{
    kp_put_json(event, JSON_COMPACT);
    putchar('\n');
}

static void print_update(const watch *w, json_t *event)
{
    kp_buffer line = {0};
    append_names(&line, "updated", json_object_get(event, "changed"));
    append_names(&line, "removed", json_object_get(event, "removed"));
    bool is_packed = kp_equal(kp_json_text_at(event, "event"), "packed");
    bool has_news = is_packed || line.size || w->has_failed;
    if (has_news && kp_has_option(w->cli, "--explain"))
        kp_explain_work(event, kp_work_of(w->workspace.runner), w->cli->json);
    if (has_news && w->cli->json)
        print_line_of_json(event);
    else if (is_packed)
        kp_print_pack_result(json_incref(event), false);
    else if (has_news)
        kp_print_line("%s", line.size ? line.data : "no errors now; the game has everything");
    kp_buffer_free(&line);
}

static void print_failure(const kp_diag *diag)
{
    json_t *errors = json_array();
    KP_EACH (message, &diag->messages)
        if (message->is_error)
            json_array_append_new(
                errors, kp_json_with_place(json_pack("{so}", "cause", kp_json_text(message->cause)),
                                           message->place));
    json_t *event = json_pack("{ss so}", "event", "failed", "errors", errors);
    print_line_of_json(event);
    json_decref(event);
}

static void report(watch *w, json_t *event, const kp_diag *diag)
{
    bool has_changed = print_news(w, diag);
    if (event)
        print_update(w, event);
    /* The first line says that the pack is there. */
    else if (w->cli->json && has_changed && w->has_packed)
        print_failure(diag);
    w->has_failed = !event;
    w->has_packed = w->has_packed || event;
}

static void say_if_polling(watch *w, const kp_monitor *monitor)
{
    const char *why = kp_why_polling(monitor);
    if (why && !w->polling)
        kp_print_remark("looking for changes by polling, since %s", why);
    w->polling = why;
}

/* It ends only when nothing can read what it prints. */
static void follow(watch *w, kp_monitor *monitor, kp_session *session)
{
    for (unsigned changes = 0; fflush(stdout) == 0;) {
        kp_diag diag = {0};
        kp_console_progress(); /* Starts its clock again, since waiting is not slow work. */
        json_t *event = kp_update_session(session, changes, &diag);
        kp_finish_sharing(w->workspace.runner, event != NULL, &diag);
        /* An error may be that of a save which is still going on, and is then not worth saying. */
        if (!event)
            kp_end_workspace_request(&w->workspace);
        changes = event ? 0 : kp_wait_for_changes(monitor, 0);
        if (!changes)
            report(w, event, &diag);
        json_decref(event);
        kp_diag_free(&diag);
        say_if_polling(w, monitor);
        if (fflush(stdout) != 0)
            return;
        kp_end_workspace_request(&w->workspace);
        changes = changes ? changes : kp_wait_for_changes(monitor, -1);
    }
}

/* Any other fault can be mended while it waits. */
static bool check_start(watch *w, const kp_pack_request *request)
{
    kp_diag ignored = {0};
    bool is_loaded = kp_refresh(&w->workspace, KP_STAGE_RECORDS, &ignored);
    kp_end_workspace_request(&w->workspace);
    kp_diag_free(&ignored);
    return is_loaded ? kp_find_sku(w->workspace.project, request->sku, &w->cli->diag) != NULL
                     : kp_check_project_folder(w->cli->location.root, &w->cli->diag);
}

static int run(kp_cli *cli)
{
    kp_workspace_options options;
    kp_pack_request request;
    if (!kp_read_pack_options(cli, &options, &request))
        return KP_EXIT_FAILED;
    if (kp_strings_have(&request.link.maps, "-"))
        return kp_wrong_use(cli, "standard input cannot be watched: give --map a file");
    options.running.stays_open = true;
    watch w = {cli};
    kp_open_workspace(&w.workspace, &options);
    if (check_start(&w, &request)) {
        kp_monitor *monitor = kp_open_monitor(&w.workspace, kp_has_option(cli, "--poll"));
        kp_session *session = kp_open_session(&w.workspace, monitor, &request);
        follow(&w, monitor, session);
        kp_close_session(session);
        kp_close_monitor(monitor);
    }
    kp_close_workspace(&w.workspace);
    kp_table_free(&w.said);
    return KP_EXIT_FAILED;
}

const kp_command kp_command_watch = {
    .name = "watch",
    .group = KP_BUILDING,
    .operands = "SKU",
    .fewest = 1,
    .most = 1,
    .summary = "pack a SKU, then send each change to the running game",
    .details = "The game takes the changes in with kea_refresh. Without --exe or --map, a SKU\n"
               "with code is compiled and linked as by `build`, whenever its code changes.\n"
               "With --json it prints one object a line. It runs until it is stopped.",
    .example = "keapack watch demo",
    .options = (const kp_option[]){KP_PACK_OPTIONS,
                                   {"--poll", NULL, "look at every file, and trust no events"},
                                   {0}},
    .reports = true,
    .run = run,
};
