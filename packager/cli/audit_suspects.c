/* `audit --suspects`. */
#include "base/text.h"
#include "packager/audit/suspects.h"
#include "packager/cli/auditing.h"

static json_t *suspect_json(const kp_plan *plan, const kp_suspect *suspect)
{
    static const char *const matches[] = {
        [KP_MATCH_NAME] = "name", [KP_MATCH_RELATIVE] = "relative", [KP_MATCH_ENDING] = "ending"};
    const kp_asset *assets = plan->catalog->assets.items;
    return json_pack("{so so so so so ss sb}", "name", kp_json_text(assets[suspect->asset].name),
                     "sku", kp_json_text(plan->sku->name), "from",
                     kp_json_text(suspect->from == KP_NONE ? NULL : assets[suspect->from].name),
                     "file", kp_json_text(suspect->place.file), "line",
                     kp_json_line(suspect->place), "match", matches[suspect->match], "comment",
                     suspect->is_comment);
}

static void print_suspect(kp_cli *cli, const kp_plan *plan, const kp_suspect *suspect,
                          size_t others)
{
    kp_place place = suspect->place;
    kp_print_line("%s%s: %s %s, which %s does not ship%s", place.file,
                  place.line ? kp_arena_format(&cli->arena, ":%u", place.line) : "",
                  suspect->match == KP_MATCH_ENDING ? "may mean" : "names",
                  plan->catalog->assets.items[suspect->asset].name, plan->sku->name,
                  others ? kp_arena_format(&cli->arena, " (and in %zu more file%s)", others,
                                           kp_plural(others))
                         : "");
}

/* Prints a line for each asset that is mentioned outside comments, and returns how many are. */
static size_t list_assets(kp_cli *cli, const kp_plan *plan, const kp_suspects *suspects)
{
    size_t listed = 0, in_comments = 0;
    for (size_t first = 0, end; first < suspects->count; first = end) {
        const kp_suspect *suspect = &suspects->items[first];
        size_t others = 0;
        for (end = first + 1; end < suspects->count && suspects->items[end].asset == suspect->asset;
             end++)
            others += !suspects->items[end].is_comment;
        listed += !suspect->is_comment;
        in_comments += suspect->is_comment;
        if (!suspect->is_comment && !cli->json)
            print_suspect(cli, plan, suspect, others);
    }
    if (in_comments && !cli->json)
        kp_print_line("%s: %zu left-out asset%s named only in comments; --json lists them",
                      plan->sku->name, in_comments, kp_plural(in_comments));
    return listed;
}

/* Prints the SKU's suspects, or under --json appends them to `list`. */
static bool report_suspects(kp_cli *cli, const kp_plan *plan, json_t *list)
{
    kp_suspects suspects = {0};
    bool ok = kp_find_suspects(plan, kp_console_progress(), &suspects, &cli->diag);
    for (size_t i = 0; cli->json && i < suspects.count; i++)
        json_array_append_new(list, suspect_json(plan, &suspects.items[i]));
    size_t count = list_assets(cli, plan, &suspects);
    if (count) {
        kp_warn(&cli->diag, plan->sku->place, "SKU '%s' has %zu suspect%s", plan->sku->name, count,
                kp_plural(count));
        kp_cure(&cli->diag, "if the game loads one, give it an ID in code, or a scanner or `needs` "
                            "in data; if a file can do without it, import that file with `weak`");
    } else if (ok && !suspects.count && !cli->json) {
        kp_print_line("%s: no suspects", plan->sku->name);
    }
    free(suspects.items);
    return ok;
}

bool kp_audit_suspects(kp_cli *cli, const kp_replayer *replayer)
{
    json_t *suspects = json_array();
    bool ok = true;
    KP_EACH (sku, &replayer->catalog->project->skus) {
        if (!sku->audit)
            continue;
        kp_replay replay;
        ok &= kp_replay_sku(&replay, replayer, sku, &cli->diag) &&
              report_suspects(cli, &replay.plan, suspects);
        kp_free_replay(&replay);
    }
    if (ok && cli->json)
        kp_print_json(json_pack("{sO so}", "suspects", suspects, "packs",
                                kp_judged_packs_json(replayer->judged)));
    json_decref(suspects);
    return ok;
}
