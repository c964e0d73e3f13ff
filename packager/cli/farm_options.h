/* The options of a farm, which `pack` and `build` share. */
#pragma once

#include "packager/cli/command.h"
#include "packager/farm/farm.h"

#define KP_FARM_OPTIONS                                                                            \
    {"--farm", "slurm", "cook what no cache has on a Slurm cluster"},                              \
        {"--tasks", "N", "the most tasks for --farm (default: 64)"},                               \
        {"--partition", "NAME", "Slurm's partition for --farm"},                                   \
    {                                                                                              \
        "--farm-option", "OPTION", "give sbatch an option, such as --mem=4G", true                 \
    }

/* Opens the farm if the options ask for one, which sets its `remote`. Returns a KP_EXIT_. */
int kp_choose_farm(kp_cli *cli, kp_farm *farm);

/* Appends those options as they were given. */
void kp_add_farm_words(kp_cli *cli, kp_strings *words);
