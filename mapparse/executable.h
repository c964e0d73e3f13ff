/* A linked program or shared library, of any file format. */
#pragma once

#include "base/files.h"

#include <libelf.h>

typedef struct kp_executable {
    kp_input input;
    Elf *elf; /* NULL for other formats */
} kp_executable;

/* Refuses what no linker has finished, such as an object file, and an ELF file that is cut off. */
bool kp_executable_open(kp_executable *executable, const char *path, kp_diag *diag);
void kp_executable_close(kp_executable *executable);
