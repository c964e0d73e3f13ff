/* Compiles and links a SKU's program as `build` does, and knows what it is made from. */
#pragma once

#include "packager/live/interests.h"

/* Zeroed, it is empty. Its strings last until the next call. */
typedef struct kp_program {
    kp_link link;
    kp_strings code, code_folders; /* as in kp_other_files */
    kp_arena arena;
} kp_program;

/* Finds its files, as far as they are known before a build or from the last. */
bool kp_find_program_files(kp_program *program, const kp_workspace *workspace, const kp_sku *sku,
                           kp_diag *diag);

/* The compilers' messages become the details of an error, or of a warning. */
bool kp_compile_program(const kp_workspace *workspace, const kp_sku *sku, kp_diag *diag);

void kp_free_program(kp_program *program);
