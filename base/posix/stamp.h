/* Stamps for the files of this folder that call stat themselves. */
#pragma once

#include "base/files.h"

#include <sys/stat.h>

kp_stamp kp_stamp_of(const struct stat *status);
