#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/editing.h"
#include "packager/cli/workspace.h"
#include "packager/store/assets.h"
#include "packager/store/search.h"
#include "packager/store/tags.h"

typedef enum action { ADD, RENAME, REMOVE, SET, UNSET, ACTIONS } action;

static const struct {
    const char *name, *operands;
    size_t fewest, most;
} actions[ACTIONS] = {
    [ADD] = {"add", "KEY[=VALUE]...", 1, SIZE_MAX},
    [RENAME] = {"rename", "KEY[=VALUE] NEW", 2, 2},
    [REMOVE] = {"remove", "KEY[=VALUE]...", 1, SIZE_MAX},
    [SET] = {"set", "KEY=VALUE... ASSET...", 2, SIZE_MAX},
    [UNSET] = {"unset", "KEY[=VALUE] ASSET...", 2, SIZE_MAX},
};

static int list(kp_cli *cli)
{
    kp_workspace workspace;
    if (!kp_open_for_reading(cli, &workspace))
        return KP_EXIT_FAILED;
    kp_tag_uses rows = kp_list_tags(&workspace.catalog);
    kp_columns table = {.alignment = "llrl"};
    size_t printed = 0;
    if (!cli->json)
        kp_add_headings(&table, "KEY|VALUE|ASSETS|DECLARED");
    KP_EACH (r, &rows) {
        if (cli->json) {
            kp_print_json_item(&printed,
                               json_pack("{so so sI sb}", "key", kp_json_text(r->key), "value",
                                         kp_json_text(r->value), "assets", (json_int_t)r->assets,
                                         "declared", r->is_declared));
            continue;
        }
        kp_add_cell(&table, "%s", r->key);
        kp_add_cell(&table, "%s", r->value ? r->value : "");
        kp_add_cell(&table, "%zu", r->assets);
        kp_add_cell(&table, "%s", r->is_declared ? "yes" : "no");
    }
    if (cli->json)
        kp_end_json_list(printed);
    else
        kp_print_columns(&table);
    free(rows.items);
    kp_close_workspace(&workspace);
    return KP_EXIT_OK;
}

/* Takes the tags off the start of `words`, which leaves the assets. */
static bool take_tags(kp_cli *cli, action chosen, kp_strings *words, kp_fields *tags)
{
    size_t count = chosen == ADD || chosen == REMOVE ? words->count : 1;
    while (chosen == SET && count + 1 < words->count && strchr(words->items[count], '='))
        count++;
    for (size_t i = 0; i < count; i++)
        if (!kp_push_field(cli, KP_TAG_FIELD, words->items[i], chosen == SET, tags))
            return false;
    *words = (kp_strings){words->items + count, words->count - count};
    if (chosen != RENAME)
        return true;
    const char *old = cli->operands.items[1], *to = words->items[0];
    int key_length = (int)strcspn(old, "=");
    if (old[key_length] && strchr(to, '='))
        return kp_push_field(cli, KP_TAG_FIELD, to, true, tags);
    if (!strchr(to, '=')) {
        int kept = old[key_length] ? key_length + 1 : 0;
        const char *whole = kp_arena_format(&cli->arena, "%.*s%s", kept, old, to);
        return kp_push_field(cli, KP_TAG_FIELD, whole, false, tags);
    }
    kp_wrong_use(cli, "a key cannot be renamed to the pair '%s'", to);
    return false;
}

static bool act(action chosen, kp_edit *edit, kp_fields *tags, const kp_strings *assets,
                kp_diag *diag)
{
    switch (chosen) {
    case ADD:
        return kp_declare_values(edit, tags, diag);
    case RENAME:
        return kp_rename_tag(edit, tags->items[0], tags->items[1], diag);
    case REMOVE:
        return kp_remove_tags(edit, tags, diag);
    case SET:
        return kp_amend_assets(edit, assets, tags, &(kp_fields){0}, diag);
    default:
        return kp_unset_tag(edit, tags->items[0], assets, diag);
    }
}

static int run(kp_cli *cli)
{
    if (!cli->operands.count)
        return list(cli);
    action chosen = 0;
    while (chosen < ACTIONS && !kp_equal(actions[chosen].name, cli->operands.items[0]))
        chosen++;
    if (chosen == ACTIONS)
        return kp_wrong_use(cli, "'%s' is none of add, rename, remove, set and unset",
                            cli->operands.items[0]);
    kp_strings words = {cli->operands.items + 1, cli->operands.count - 1};
    if (words.count < actions[chosen].fewest || words.count > actions[chosen].most)
        return kp_wrong_use(cli, "expected: keapack tag %s %s", actions[chosen].name,
                            actions[chosen].operands);
    kp_fields tags = {0};
    int status = KP_EXIT_USAGE;
    if (take_tags(cli, chosen, &words, &tags)) {
        kp_editing editing;
        bool ok =
            kp_open_edit(cli, &editing) && act(chosen, &editing.edit, &tags, &words, &cli->diag);
        status = kp_finish_edit(cli, &editing, ok);
    }
    free(tags.items);
    return status;
}

static const kp_option options[] = {KP_DRY_RUN_OPTION, {0}};

const kp_command kp_command_tag = {
    .name = "tag",
    .group = KP_EDITING,
    .operands = "[ACTION ...]",
    .most = SIZE_MAX,
    .summary = "list tags, declare them, and give them to assets",
    .details = "Without an action it lists every key and value. The actions:\n"
               "  add KEY[=VALUE]...          declare them in tags.ket\n"
               "  rename KEY[=VALUE] NEW      rename it there and in every record\n"
               "  remove KEY[=VALUE]...       remove them there and from every record\n"
               "  set KEY=VALUE... ASSET...   give assets these values in place of theirs\n"
               "  unset KEY[=VALUE] ASSET...  take it from assets, even if a rule gives it\n"
               "An ASSET may have a range, as 'tiles.png#{10..40}' does. A VALUE may hold the\n"
               "captures of a glob: tag set 'side={s}' 'ace_{s}.png'.",
    .example = "keapack tag set lang=de 'voice/de/**'",
    .options = options,
    .reports = true,
    .run = run,
};
