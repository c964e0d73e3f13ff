/* The folder that -B names, in place of build/. */
#pragma once

#include "packager/cli/command.h"

/* Sets `cli->location.state` if -B was given. Call it after going to the folder of -C. */
bool kp_choose_state_folder(kp_cli *cli);
