#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/verdict.h"

enum { MOST_LISTED = 10 };

static const char *name_of(const kp_verdict *v, uint32_t asset)
{
    return v->plan->catalog->assets.items[asset].name;
}

static void print_rest(size_t count)
{
    if (count > MOST_LISTED)
        kp_print_line("  and %zu more; --json lists them all", count - MOST_LISTED);
}

static void print_trail(kp_plan *plan, const kp_trail *trail)
{
    kp_strings lines = kp_word_trail(plan, trail);
    KP_EACH (line, &lines)
        kp_print_line("%s", *line);
    kp_print_line("%s", "");
}

static void print_trails(const kp_verdict *v)
{
    kp_pool notes = {0};
    kp_trail shortest = v->trail;
    const kp_trails *trails = v->all.count ? &v->all : &(kp_trails){&shortest, 1};
    KP_EACH (trail, trails) {
        print_trail(v->plan, trail);
        if (trail->advice)
            kp_pool_add(&notes, trail->advice, strlen(trail->advice));
    }
    KP_EACH (note, &notes.strings)
        kp_print_remark("note: %s", *note);
    kp_pool_free(&notes);
}

static void word_lever(const kp_verdict *v, const kp_lever *lever, kp_buffer *text)
{
    if (lever->holder) {
        kp_append_format(text, "%s%s", lever->holder->live ? "every use of " : "",
                         kp_name_holder(v->plan, lever->holder));
        return;
    }
    /* Not "the": a scanner may report once what the file says twice. */
    kp_append_format(text, "every reference from %s to %s", name_of(v, lever->from),
                     name_of(v, lever->to));
    size_t shown = lever->places.count < 3 ? lever->places.count : 3;
    for (size_t i = 0; i < shown; i++)
        kp_append_place(text, v->plan->places.items[lever->places.items[i]]);
    if (shown < lever->places.count)
        kp_append_format(text, " and %zu more", lever->places.count - shown);
}

static void print_levers(const kp_verdict *v)
{
    if (!v->levers.count) {
        kp_print_line("No one reference holds it: several ways lead to it.");
        return;
    }
    kp_print_line("It goes if you drop any one of these, which frees:");
    kp_columns columns = {"lrrl"};
    KP_EACH (lever, &v->levers) {
        /* Of a long list, the first frees the most and the last ones do the least harm. */
        size_t number = (size_t)(lever - v->levers.items);
        if (number && v->levers.count - number >= MOST_LISTED)
            continue;
        kp_buffer text = {0};
        word_lever(v, lever, &text);
        kp_add_cell(&columns, "%s", "");
        kp_add_cell(&columns, "%s", kp_format_size(lever->frees.bytes).text);
        kp_add_cell(&columns, "%u asset%s", lever->frees.assets,
                    lever->frees.assets == 1 ? " " : "s");
        kp_add_cell(&columns, "%s", text.data);
        kp_buffer_free(&text);
    }
    kp_print_columns(&columns);
    print_rest(v->levers.count);
}

static void print_weight(const kp_verdict *v)
{
    const kp_weight *weight = &v->plan->weights[v->asset];
    kp_share share = v->retained.assets[v->asset].retained;
    const char *holder = weight->file == KP_NONE    ? "the base pack"
                         : v->plan->files.count > 1 ? v->plan->files.items[weight->file].path
                                                    : "the pack";
    kp_print_line("It takes %s in %s. Without it, %s in %u asset%s would go.",
                  kp_format_size(weight->stored).text, holder, kp_format_size(share.bytes).text,
                  share.assets, kp_plural(share.assets));
}

static void print_headline(const kp_verdict *v)
{
    const kp_mentions *mentions = &v->mentions;
    const char *reason = "nothing that ships needs it";
    size_t count = mentions->references.count;
    if (v->bar)
        reason = "it is barred by ";
    else if (mentions->pieces.count)
        reason = "only pieces of it do";
    else if (mentions->is_read)
        reason = "it is only read, to make what ships";
    else if (count && mentions->references.items[0].kind == KP_MENTION_DEAD)
        reason = "only assets that do not ship refer to it";
    else if (count && mentions->references.items[count - 1].kind == KP_MENTION_WEAK)
        reason = "only weak references lead to it";
    else if (count)
        reason = "only weak references, and assets that do not ship, lead to it";
    kp_print_line("%s does not ship in %s: %s%s", name_of(v, v->asset), v->plan->sku->name, reason,
                  v->bar ? v->bar : "");
}

static void print_assets(const kp_verdict *v, const char *label, const kp_indices *assets)
{
    for (size_t i = 0; i < assets->count && i < MOST_LISTED; i++)
        kp_print_line("  %s: %s", label, name_of(v, assets->items[i]));
    print_rest(assets->count);
}

static void print_references(const kp_mentions *mentions)
{
    static const char *const labels[] = {[KP_MENTION_HOLE] = "a hole, needed by",
                                         [KP_MENTION_WEAK] = "weakly named by",
                                         [KP_MENTION_DEAD] = "named by what does not ship"};
    for (size_t i = 0; i < mentions->references.count && i < MOST_LISTED; i++) {
        const kp_mention *mention = &mentions->references.items[i];
        kp_buffer place = {0};
        kp_append_place(&place, mention->place);
        kp_print_line("  %s: %s%s", labels[mention->kind], mention->from, kp_buffer_text(&place));
        kp_buffer_free(&place);
    }
    print_rest(mentions->references.count);
}

static void print_skus(const char *label, const kp_strings *skus)
{
    kp_buffer list = {0};
    KP_EACH (sku, skus)
        kp_append_format(&list, "%s%s", list.size ? ", " : "", *sku);
    if (list.size)
        kp_print_line("%s: %s", label, list.data);
    kp_buffer_free(&list);
}

static void print_absence(const kp_verdict *v)
{
    kp_plan *plan = v->plan;
    const kp_asset *asset = &plan->catalog->assets.items[v->asset];
    print_headline(v);
    print_assets(v, "a piece that ships", &v->mentions.pieces);
    print_references(&v->mentions);
    if (!v->bar && plan->symbols && asset->has_ids)
        kp_print_line(
            "  no live code uses %s",
            kp_symbol_of(plan->symbols, (kp_id){asset->guid, KP_ID_STRONG}, &plan->arena));
    print_assets(v, "may name it, but cannot be scanned", &v->mentions.unscanned);
    print_skus("It ships in", &v->shipped_by);
    if (!v->shipped_by.count && v->unknown.count + 1 < plan->project->skus.count)
        kp_print_line("No other %sSKU ships it.", v->unknown.count ? "packed " : "");
    print_skus("Not packed, or out of date", &v->unknown);
}

void kp_print_verdict(const kp_verdict *verdict)
{
    if (!kp_ships(verdict->plan, verdict->asset)) {
        print_absence(verdict);
        return;
    }
    print_trails(verdict);
    print_weight(verdict);
    print_levers(verdict);
}
