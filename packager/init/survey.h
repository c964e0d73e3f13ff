/* Guesses a project's layout from the files in the current folder, and writes it down as Lua. */
#pragma once

#include "base/buffer.h"
#include "base/diag.h"

typedef struct kp_survey {
    const char *name;
    const char *state;        /* the folder of keapack's own files, which is not surveyed */
    kp_strings asset_folders; /* at least one, which may not exist yet */
    bool has_assets;
    bool is_one_tree;    /* one folder holds them all, so its name is no part of theirs */
    kp_strings ignore;   /* globs for the editors' files that were found */
    kp_strings sources;  /* globs */
    kp_strings includes; /* folders of headers */
    bool uses_ids;
    bool has_scripts; /* Lua files among the assets */

    /* Left empty for kp_write_first_project to fill. */
    kp_strings shaders, shader_includes; /* globs, and the folders that those include from */
    kp_strings lua_path;
    kp_strings dangling; /* globs */
} kp_survey;

/* The survey lives in the arena. */
bool kp_survey_folder(kp_arena *arena, const char *state, kp_survey *survey, kp_diag *diag);

/* Appends the text of a keapack.lua. */
void kp_append_first_project(kp_buffer *out, const kp_survey *survey);

/* The glob `prefix`, then one that matches just `name`. */
const char *kp_literal_glob(kp_arena *arena, const char *prefix, const char *name);
