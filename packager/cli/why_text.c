#include "base/text.h"
#include "packager/cli/console.h"
#include "packager/cli/why_output.h"

enum { MOST_LISTED = 10 };

static const char *name_of(const kp_why *why, uint32_t asset)
{
    return why->plan->catalog->assets.items[asset].name;
}

static void print_rest(size_t count)
{
    if (count > MOST_LISTED)
        kp_print_line("  and %zu more; --json lists them all", count - MOST_LISTED);
}

static void print_chain(const kp_chain *chain)
{
    kp_arena arena = {0};
    kp_strings lines = kp_format_chain(chain, &arena);
    KP_EACH (line, &lines)
        kp_print_line("%s", *line);
    kp_print_line("%s", "");
    kp_arena_free(&arena);
}

static void print_chains(const kp_why *why)
{
    kp_pool notes = {0};
    kp_chain shortest = why->chain;
    const kp_chains *chains = why->all.count ? &why->all : &(kp_chains){&shortest, 1};
    KP_EACH (chain, chains) {
        print_chain(chain);
        if (chain->advice)
            kp_pool_add(&notes, chain->advice, strlen(chain->advice));
    }
    KP_EACH (note, &notes.strings)
        kp_print_remark("note: %s", *note);
    kp_pool_free(&notes);
}

static void append_removal(const kp_why *why, const kp_removal *removal, kp_buffer *text)
{
    if (removal->holder) {
        kp_arena arena = {0};
        kp_append_format(text, "%s%s", removal->holder->live ? "every use of " : "",
                         kp_name_holder(why->plan, removal->holder, &arena));
        kp_arena_free(&arena);
        return;
    }
    /* Not "the": a scanner may report once what the file says twice. */
    kp_append_format(text, "every reference from %s to %s", name_of(why, removal->from),
                     name_of(why, removal->to));
    size_t shown = removal->places.count < 3 ? removal->places.count : 3;
    for (size_t i = 0; i < shown; i++)
        kp_append_place(text, why->plan->places.items[removal->places.items[i]]);
    if (shown < removal->places.count)
        kp_append_format(text, " and %zu more", removal->places.count - shown);
}

static void print_removals(const kp_why *why)
{
    if (!why->removals.count) {
        kp_print_line("No one reference holds it: several ways lead to it.");
        return;
    }
    kp_print_line("It goes if you drop any one of these, which frees:");
    kp_columns columns = {"lrrl"};
    KP_EACH (removal, &why->removals) {
        /* Of a long list, the first frees the most and the last ones do the least harm. */
        size_t number = (size_t)(removal - why->removals.items);
        if (number && why->removals.count - number >= MOST_LISTED)
            continue;
        kp_buffer text = {0};
        append_removal(why, removal, &text);
        kp_add_cell(&columns, "%s", "");
        kp_add_cell(&columns, "%s", kp_format_size(removal->frees.bytes).text);
        kp_add_cell(&columns, "%u asset%s", removal->frees.assets,
                    removal->frees.assets == 1 ? " " : "s");
        kp_add_cell(&columns, "%s", text.data);
        kp_buffer_free(&text);
    }
    kp_print_columns(&columns);
    print_rest(why->removals.count);
}

static void print_size(const kp_why *why)
{
    const kp_asset_size *sizes = &why->packing->sizes[why->asset];
    kp_share share = why->retained.assets[why->asset].retained;
    const char *holder = sizes->file == KP_NONE ? "the base pack"
                         : why->packing->files.count > 1
                             ? why->packing->files.items[sizes->file].path
                             : "the pack";
    kp_print_line("It takes %s in %s. Without it, %s in %u asset%s would go.",
                  kp_format_size(sizes->stored).text, holder, kp_format_size(share.bytes).text,
                  share.assets, kp_plural(share.assets));
    const kp_packed_page *page = kp_page_of(why->packing, why->asset);
    if (page)
        kp_print_line("That is its share of the atlas page %s, which takes %s.", page->name,
                      kp_format_size(page->stored).text);
}

static void print_headline(const kp_why *why)
{
    const kp_referrers *referrers = &why->referrers;
    const char *reason = "nothing that ships needs it";
    size_t count = referrers->references.count;
    if (why->bar)
        reason = "it is barred by ";
    else if (referrers->pieces.count)
        reason = "only pieces of it do";
    else if (why->cooked_into.count)
        reason = "it is an ingredient";
    else if (referrers->is_read)
        reason = "it is only read, to make what ships";
    else if (count && referrers->references.items[0].kind == KP_REFERRER_DEAD)
        reason = "only assets that do not ship refer to it";
    else if (count && referrers->references.items[count - 1].kind == KP_REFERRER_WEAK)
        reason = "only weak references lead to it";
    else if (count)
        reason = "only weak references, and assets that do not ship, lead to it";
    kp_print_line("%s does not ship in %s: %s%s", name_of(why, why->asset), why->plan->sku->name,
                  reason, why->bar ? why->bar : "");
}

static void print_assets(const kp_why *why, const char *label, const kp_indices *assets)
{
    for (size_t i = 0; i < assets->count && i < MOST_LISTED; i++)
        kp_print_line("  %s: %s", label, name_of(why, assets->items[i]));
    print_rest(assets->count);
}

static void print_references(const kp_referrers *referrers)
{
    static const char *const labels[] = {[KP_REFERRER_HOLE] = "a hole, needed by",
                                         [KP_REFERRER_WEAK] = "weakly named by",
                                         [KP_REFERRER_DEAD] = "named by what does not ship"};
    for (size_t i = 0; i < referrers->references.count && i < MOST_LISTED; i++) {
        const kp_referrer *referrer = &referrers->references.items[i];
        kp_buffer place = {0};
        kp_append_place(&place, referrer->place);
        kp_print_line("  %s: %s%s", labels[referrer->kind], referrer->from, kp_buffer_text(&place));
        kp_buffer_free(&place);
    }
    print_rest(referrers->references.count);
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

static void print_absence(const kp_why *why)
{
    print_headline(why);
    print_assets(why, "cooked into", &why->cooked_into);
    print_assets(why, "a piece that ships", &why->referrers.pieces);
    print_references(&why->referrers);
    if (why->unused_symbol)
        kp_print_line("  no live code uses %s", why->unused_symbol);
    print_assets(why, "may name it, but cannot be scanned", &why->referrers.unscanned);
    if (why->cooked_into.count) {
        kp_print_line("%s ships by way of:", name_of(why, why->cooked_into.items[0]));
        print_chains(why);
    }
    print_skus("It ships in", &why->shipped_by);
    if (!why->shipped_by.count && why->unknown.count + 1 < why->plan->project->skus.count)
        kp_print_line("No other %sSKU ships it.", why->unknown.count ? "packed " : "");
    print_skus("Not packed, or out of date", &why->unknown);
}

void kp_print_why(const kp_why *why)
{
    if (!kp_ships(why->plan, why->asset)) {
        print_absence(why);
        return;
    }
    print_chains(why);
    const char *new_name = why->plan->catalog->assets.items[why->asset].new_name;
    if (new_name)
        kp_print_line("It ships as %s.", new_name);
    print_size(why);
    print_assets(why, "cooked from", &why->ingredients);
    print_assets(why, "cooked into", &why->cooked_into);
    print_removals(why);
}
