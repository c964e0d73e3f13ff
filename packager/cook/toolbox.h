/* The programs that a project's cookers run. Each is found, and asked for its version, once. */
#pragma once

#include "packager/cook/copy.h"

/* A word of a cooker that stands for a file or a folder. */
typedef struct kp_tool_alias {
    const char *word, *path;
    const char *name; /* in the copy; NULL if it is used where it is */
} kp_tool_alias;

typedef struct kp_tool {
    const kp_cooker *cooker;
    const char *program; /* an absolute path; NULL if it cannot be run */
    kp_diag trouble;     /* then why */
    kp_strings files;   /* as absolute paths: the program, its `tools`, and those that words give */
    kp_strings folders; /* those of `tools`, and all below them */
    kp_tool_copy copy;  /* of the files that are the project's own */
    KP_ARRAY(kp_tool_alias) aliases;
    const char *runs;     /* the program, or its copy; set by kp_tool_for */
    const char *unlisted; /* a word that names a file of the project, but not of `tools`; or NULL */
    kp_digest stamps;     /* of the files; zero if one is too recent to rely on */
    kp_digest version;
    kp_digest digest; /* of the files' bytes and the version */
    kp_digest words;  /* of all that the declaration says about a run */
    bool is_found, has_digest;
    kp_arena arena;
} kp_tool;

/* Set the first four, and zero the rest. One thread uses it at a time. */
typedef struct kp_toolbox {
    const kp_project *project;
    kp_runner *runner;
    bool cooks_twice;             /* every cooker runs once more, and must give the same result */
    struct kp_delegate *delegate; /* may be NULL */
    kp_tool *tools;               /* by cooker */
} kp_toolbox;

void kp_free_toolbox(kp_toolbox *toolbox);

/* Never NULL, but its `program` may be. It lasts until the next kp_check_tools. */
const kp_tool *kp_tool_for(kp_toolbox *toolbox, const kp_cooker *cooker);

/* Whether its files still have their stamps. Thread-safe. */
bool kp_is_tool_unchanged(const kp_tool *tool);

/* Forgets the tools that have changed, and returns whether there were any. Unless it `is_thorough`,
 * it goes by their files alone, and asks no program for its version. */
bool kp_check_tools(kp_toolbox *toolbox, bool is_thorough);

/* Folds in the stamps and versions of all that the SKU may run. False if one is too recent. */
bool kp_seal_tools(kp_toolbox *toolbox, const kp_sku *sku, kp_digest *seal);

/* The cooker that a SKU uses for a step; NULL for none. False if the step's name stands for none in
 * this SKU, which may be NULL for the project's own choice. */
bool kp_choose_cooker(const kp_project *project, const kp_sku *sku, const char *name,
                      const kp_cooker **cooker);

/* The files and folders that the project's cookers name, whether or not they exist, and the
 * programs that PATH gives them now. It runs none. The list is in the arena. */
kp_strings kp_list_tool_files(const kp_project *project, kp_arena *arena);

/* The word itself, or the absolute path at which a run finds the tool's file that it names. */
const char *kp_tool_word(const kp_tool *tool, const char *word);

/* If the tool runs from a copy, adds that to the newest message. */
void kp_detail_copy(const kp_tool *tool, kp_diag *diag);
