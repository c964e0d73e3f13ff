/* Why a link kept what nothing uses, and what to do about it in its own toolchain's words. */
#pragma once

#include "mapparse/executable.h"

typedef enum kp_toolchain {
    KP_TOOLCHAIN_UNKNOWN,
    KP_TOOLCHAIN_ELF,
    KP_TOOLCHAIN_MINGW,
    KP_TOOLCHAIN_MICROSOFT,
    KP_TOOLCHAIN_APPLE,
    KP_TOOLCHAIN_WASM,
} kp_toolchain;

/* What an executable shows of how it was built. Zeroed for a map. */
typedef struct kp_build_traits {
    kp_toolchain toolchain;
    bool is_library;
    bool exports_ids;        /* even those that nothing uses */
    bool exports_everything; /* every symbol that is not hidden */
    bool has_asan;
    bool has_unwind_tables;
    bool is_arm_from_old_mold;
} kp_build_traits;

/* Searches the whole file, so it is for links in which a canary has survived. */
kp_build_traits kp_read_build_traits(const kp_executable *executable, const kp_slice *slice);

struct kp_id_source;
struct kp_dialect;

/* Returns false. `dialect` is that of the module's map, or NULL. */
bool kp_refuse_unstripped(const struct kp_id_source *module, const struct kp_dialect *dialect,
                          kp_diag *diag);

/* Says nothing unless the canary of a dead function or table has survived. */
void kp_warn_wasteful(const struct kp_id_source *module, kp_diag *diag);
