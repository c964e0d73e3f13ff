/* What commands say of a team's cache. */
#pragma once

#include "packager/action/runner.h"
#include "packager/cli/command.h"
#include "packager/formats/json.h"

json_t *kp_traffic_json(kp_traffic traffic);
void kp_append_traffic(kp_buffer *line, kp_traffic traffic);

/* Ends the sharing of a pack, and prints the server's warning. That does not count for --strict. */
void kp_finish_team_work(kp_cli *cli, kp_runner *runner, bool has_succeeded);

/* Between these two, the steps of a build warn of the server only once, and do not each wait for
 * one that is down. */
void kp_begin_team_steps(kp_cli *cli);
void kp_end_team_steps(kp_cli *cli);

/* Whether an earlier step of this build has just given the server up. */
bool kp_is_team_cache_down(kp_cli *cli);
