/* What `build` will run for each SKU, as plain paths and words. */
#pragma once

#include "packager/ninja/toolchain.h"

/* In the state folder. */
#define KP_NINJA_FILE "build.ninja"
#define KP_OBJECTS_FOLDER "_objects"
#define KP_BUILD_LOCK ".lock"

/* Comes first in the steps that Ninja runs. They print no result, and do not repeat the project's
 * warnings after `build`. */
#define KP_STEP_OPTION "--step"

/* A response file for a command that would be too long. Its name changes with its text. */
typedef struct kp_flag_file {
    const char *path, *text;
} kp_flag_file;

/* Every path and word in it is one that Ninja can write. A SKU without code has only a pack. */
typedef struct kp_sku_plan {
    const kp_sku *sku;
    kp_target target;
    const char *state; /* the project's state folder */
    const char *stem;  /* STATE/SKU/NAME */
    const char *executable, *pack;
    const char *map;       /* NULL with Emscripten, which passes no -Map on */
    const char *linked;    /* what the link is told to write */
    kp_strings products;   /* all that linking makes, the executable first */
    kp_strings base_packs; /* of the SKUs that must be packed first */
    kp_strings sources;
    kp_language language; /* KP_CXX if any source is */
    kp_strings c_command, cxx_command, ids_command, runtime_command;
    kp_strings link_command, link_flags, linked_files;
    KP_ARRAY(kp_flag_file) flag_files;
    const char *include_prefix; /* of cl's /showIncludes */
    const char *debug_copy;     /* NULL where the link makes the executable itself */
    kp_strings strip_command;   /* objcopy, and what it is to leave out of the executable */
    bool adds_lines;            /* the sources get debug information that the SKU did not ask for */
    const char *compilers;      /* text that changes when one is replaced or upgraded */
    const char *compilers_file; /* where that is kept, for objects to depend on */
    const char *libraries;      /* text that changes when any other input of the link does */
    const char *libraries_file; /* where that is kept, for the link to depend on */
} kp_sku_plan;

typedef struct kp_build_plan {
    const char *state;       /* the project's state folder */
    kp_strings keapack;      /* this program, with the options that its steps get */
    kp_strings pack_options; /* further options, for the pack steps alone */
    unsigned shards;
    kp_strings headers; /* of IDs, by file name */
    KP_ARRAY(kp_sku_plan) skus;
} kp_build_plan;

/* NULL, with an error, if it is not installed. */
const char *kp_find_ninja(kp_arena *arena, kp_diag *diag);

/* Fails if Ninja cannot build in this state folder. */
bool kp_check_state_folder(const char *state, kp_diag *diag);

/* How many files the ID definitions of so many assets are spread over. */
unsigned kp_shard_count(size_t assets);

/* The SKU that a base names, by its name or by the path that `build` gives its pack; or NULL. */
const kp_sku *kp_sku_of_base(kp_arena *arena, const kp_project *project, const kp_base *base);

/* Finds the SKU's sources and compilers. The plan lives in the arena. */
bool kp_plan_sku(kp_arena *arena, const kp_project *project, const kp_sku *sku, kp_sku_plan *plan,
                 kp_diag *diag);

/* Whether the SKU's runtime can link libdeflate's static library, and the SKU does not decline. */
bool kp_finds_libdeflate(kp_arena *arena, const kp_sku_plan *plan);

/* After a failed build: adds an error if the SKU's target lacks zlib or zstd. */
void kp_explain_missing_codec(kp_arena *arena, const kp_sku_plan *plan, kp_diag *diag);

/* Writes Ninja's file and the files that it needs, each only if it would change. */
bool kp_write_build_files(const kp_build_plan *plan, kp_diag *diag);
