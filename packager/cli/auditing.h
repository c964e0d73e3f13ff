/* The three things that `audit` does, and the lists that they print. */
#pragma once

#include "packager/cli/console.h"
#include "packager/cli/judged_packs.h"
#include "packager/cli/workspace.h"

/* These return whether all went well. `gates` has a bit for each kind given to --fail-on. The
 * replayer must have `judged`. */
bool kp_audit_skus(kp_cli *cli, const kp_replayer *replayer, unsigned gates);
bool kp_audit_traces(kp_cli *cli, const kp_replayer *replayer, unsigned gates);
bool kp_audit_suspects(kp_cli *cli, const kp_replayer *replayer);

/* For --fail-on under --trace, in the order of kp_play_kind. */
extern const char *const kp_play_keys[];

/* The text is made from the JSON, so that the two cannot disagree. */
typedef struct kp_audit_list {
    const char *key, *title;
    const char *columns; /* the fields to show, as in "bytes name" */
    const char *remark;  /* a line to follow the table, or NULL */
    size_t count;
    json_t *(*item)(const void *context, unsigned kind, size_t index);
    const void *context;
    unsigned kind;
} kp_audit_list;

/* Under --json, starts the object with the members of `head`. Releases it either way. */
void kp_begin_audit(const kp_cli *cli, json_t *head);

/* Prints a member of that object, or a table unless it is empty. A gated one adds an error. */
void kp_print_audit_list(kp_cli *cli, const kp_audit_list *list, unsigned gates);
void kp_end_audit(const kp_cli *cli);
