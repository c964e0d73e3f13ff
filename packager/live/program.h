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

/* A compile that fails does not say which headers it read or missed. This adds those that it may
 * have: all in the project's folder, and in the folders that the flags name. */
void kp_add_possible_headers(kp_program *program, const kp_workspace *workspace, const kp_sku *sku);

/* Whether a file of `code` outside the state folder has changed after that kp_file_clock. */
bool kp_has_code_since(kp_program *program, const char *state, int64_t time);
