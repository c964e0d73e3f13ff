#include "packager/cli/team.h"

#include "base/clock.h"
#include "base/output.h"
#include "base/path.h"
#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/remote/remote.h"

#include <inttypes.h>

/* While a build runs, a file in the state folder holds one of these. */
#define WELL "well\n"
#define WARNED "warned\n"
#define DOWN "down\n"

#define NANOSECONDS_DOWN INT64_C(60000000000)

json_t *kp_traffic_json(kp_traffic t)
{
    return json_pack("{sI sI sI sI sI}", "hits", (json_int_t)t.hits, "misses", (json_int_t)t.misses,
                     "stored", (json_int_t)t.stored, "bytes_fetched", (json_int_t)t.bytes_fetched,
                     "bytes_sent", (json_int_t)t.bytes_sent);
}

void kp_append_traffic(kp_buffer *line, kp_traffic t)
{
    kp_append_format(line,
                     "the team's cache: %" PRIu64 " hit%s, %" PRIu64 " miss%s, %" PRIu64
                     " stored; fetched %s, sent %s",
                     t.hits, kp_plural(t.hits), t.misses, t.misses == 1 ? "" : "es", t.stored,
                     kp_format_size(t.bytes_fetched).text, kp_format_size(t.bytes_sent).text);
}

static const char *status_path(kp_cli *cli)
{
    return kp_path_join(&cli->arena, cli->location.state, ".remote-status");
}

static bool has_status(kp_cli *cli, const char *status)
{
    kp_diag ignored = {0};
    kp_buffer text = {0};
    bool has = kp_read_file(status_path(cli), NULL, &text, &ignored) &&
               kp_equal(kp_buffer_text(&text), status);
    kp_buffer_free(&text);
    kp_diag_free(&ignored);
    return has;
}

void kp_begin_team_steps(kp_cli *cli)
{
    const char *address = getenv(KP_REMOTE_VARIABLE);
    kp_diag ignored = {0};
    if (address && address[0])
        kp_write_file(status_path(cli), WELL, strlen(WELL), &ignored);
    kp_diag_free(&ignored);
}

void kp_end_team_steps(kp_cli *cli)
{
    kp_diag ignored = {0};
    kp_remove_file(status_path(cli), &ignored);
    kp_diag_free(&ignored);
}

bool kp_is_team_cache_down(kp_cli *cli)
{
    kp_stamp stamp;
    return cli->is_step && kp_look(status_path(cli), &stamp) == KP_FILE &&
           kp_file_clock() - stamp.modified < NANOSECONDS_DOWN && has_status(cli, DOWN);
}

/* Returns whether this is the first. An open output keeps the other steps out. */
static bool note_fault(kp_cli *cli, const char *status)
{
    kp_diag ignored = {0};
    kp_output output;
    bool is_first = true;
    if (cli->is_step && kp_look(status_path(cli), NULL) == KP_FILE &&
        kp_output_open(&output, status_path(cli), &ignored)) {
        is_first = has_status(cli, WELL);
        if (kp_output_write_at(&output, 0, status, strlen(status), &ignored))
            kp_output_commit(&output, &ignored);
        else
            kp_output_abandon(&output);
        kp_touch(status_path(cli));
    }
    kp_diag_free(&ignored);
    return is_first;
}

void kp_finish_team_work(kp_cli *cli, kp_runner *runner, bool has_succeeded)
{
    kp_diag said = {0};
    kp_finish_sharing(runner, has_succeeded, &said);
    if (said.messages.count &&
        note_fault(cli, kp_can_read_remote(kp_remote_of(runner)) ? WARNED : DOWN))
        kp_print_diag(&said);
    kp_diag_free(&said);
}
