/* What the commands that edit the stored assets and tags share. */
#pragma once

#include "packager/cli/command.h"
#include "packager/store/move.h"

#include <jansson.h>

#define KP_DRY_RUN_OPTION                                                                          \
    {                                                                                              \
        "--dry-run", NULL, "show what would change and break; write nothing", false                \
    }

/* An edit, with the project that was loaded for it. */
typedef struct kp_editing {
    kp_project *project;
    kp_edit edit;
} kp_editing;

/* Loads the project and begins an edit, which must be closed whether or not this succeeds. */
bool kp_open_edit(kp_cli *cli, kp_editing *editing);
void kp_close_edit(kp_editing *editing);

/* If `ok`, writes the edit and prints it. Closes it, and returns the exit status. */
int kp_finish_edit(kp_cli *cli, kp_editing *editing, bool ok);

/* The records that a written edit removed and added. */
void kp_print_edit(const kp_edit *edit);

/* The same, with what it breaks unless `move` is NULL. */
json_t *kp_edit_as_json(const kp_edit *edit, const kp_move *move);

/* Lists at most `most` of each kind, and counts the rest. */
void kp_print_breaks(const kp_edit *edit, const kp_move *move, size_t most);

/* Says that nothing was changed, if the edit is a dry run. */
void kp_end_dry_run(const kp_edit *edit);

/* Appends the field that "NAME=VALUE" is with `prefix` before it. "NAME" alone has a NULL value. */
bool kp_push_field(kp_cli *cli, const char *prefix, const char *word, bool needs_value,
                   kp_fields *fields);
