/* A SKU's compilers, and the system that they compile for. Results live in the arena. */
#pragma once

#include "packager/project/project.h"

typedef enum kp_language { KP_C, KP_CXX, KP_C_OR_CXX } kp_language;

typedef enum kp_platform {
    KP_FOR_ELF,
    KP_FOR_MINGW_GCC,
    KP_FOR_MINGW, /* by clang, or Cygwin */
    KP_FOR_MSVC,  /* by clang, with gcc's options */
    KP_FOR_CL,    /* by cl or clang-cl, with Microsoft's */
    KP_FOR_APPLE,
    KP_FOR_WASM,
    KP_FOR_EMSCRIPTEN
} kp_platform;

typedef struct kp_target {
    const kp_sku *sku;
    kp_strings driver;  /* the C compiler, with the flags that choose its target and its linker */
    const char *triple; /* such as "aarch64-linux-gnu" */
    kp_platform platform;
    bool is_clang_cl;
    bool uses_libdeflate; /* set when the SKU's build is planned */
} kp_target;

/* The SKU's `cc` or `cxx`, or what stands in for it, split into words. Never empty. */
kp_strings kp_compiler(kp_arena *arena, const kp_sku *sku, kp_language language);

/* The path of that program, or NULL and an error. */
const char *kp_find_compiler(kp_arena *arena, const kp_sku *sku, kp_language language,
                             kp_diag *diag);

/* Asks the compiler, since its name says little. */
bool kp_find_target(kp_arena *arena, const kp_sku *sku, kp_target *target, kp_diag *diag);

/* The first line that the compiler prints when given one more option, or "". */
const char *kp_ask_compiler(kp_arena *arena, const kp_target *target, const char *question);
