/* Finds the selectors, references and symbols that an edit breaks outside the records. */
#include "base/path.h"
#include "base/text.h"
#include "packager/audit/outputs.h"
#include "packager/ids/symbols.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"
#include "packager/store/move_names.h"

typedef struct search {
    kp_edit *edit;
    kp_move *move;
    kp_table loses; /* whether a selector loses a file, by a hash of it and its list */
    kp_scan scan;
    kp_diag *diag;
} search;

static void add_break(search *s, const char *kind, const char *text, kp_place place)
{
    kp_arena *arena = &s->edit->arena;
    place.file = place.file ? kp_arena_string(arena, place.file) : NULL;
    KP_PUSH(&s->move->breaks, (kp_break){kind, kp_arena_string(arena, text), NULL, place});
}

static const kp_selector *last_match(const kp_selection *selection, const char *name,
                                     const char *renamed)
{
    for (size_t i = selection->count; i-- > 0;) {
        const kp_glob *glob = selection->items[i].glob;
        if (glob && (kp_glob_matches(glob, name, NULL) ||
                     (renamed && kp_glob_matches(glob, renamed, NULL))))
            return selection->items[i].takes_back ? NULL : &selection->items[i];
    }
    return NULL;
}

/* The first file whose old name's start is not before `length` bytes of `prefix`. */
static size_t first_file(const kp_move *move, const char *prefix, size_t length)
{
    size_t low = 0, high = move->files.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (kp_compare_folded(move->files.items[middle].from, prefix, length) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool loses_file(const kp_move *move, const kp_selection *selection,
                       const kp_selector *selector)
{
    /* A cooker may change the extension. */
    const char *prefix = selector->glob->prefix;
    size_t length = (size_t)(kp_path_extension(prefix) - prefix);
    for (size_t i = first_file(move, prefix, length); i < move->files.count; i++) {
        const kp_moved_file *file = &move->files.items[i];
        if (kp_compare_folded(file->from, prefix, length) != 0)
            break;
        if (last_match(selection, file->from, file->from_renamed) == selector &&
            !last_match(selection, file->to, file->to_renamed))
            return true;
    }
    return false;
}

/* `place` stands in for a scanner's selector, which has none of its own. */
static void check_selection(search *s, const kp_selection *selection, const char *field,
                            kp_place place)
{
    kp_digest list = {0};
    KP_EACH (selector, selection) {
        kp_digest_add_string(&list, selector->glob ? selector->glob->pattern : "");
        KP_DIGEST_VALUE(&list, selector->takes_back);
    }
    KP_EACH (selector, selection) {
        uint64_t key = list.low++;
        if (kp_table_get(&s->loses, key) == KP_NONE)
            kp_table_add(&s->loses, key,
                         selector->glob && loses_file(s->move, selection, selector));
        if (kp_table_get(&s->loses, key))
            add_break(s, "selector",
                      kp_arena_format(&s->edit->arena, "%s '%s'", field, selector->text),
                      selector->place.file ? selector->place : place);
    }
}

static void check_selections(search *s)
{
    KP_EACH (rule, &s->edit->loaded->rules)
        check_selection(s, &rule->selection, "import", rule->place);
    KP_EACH (scanner, &s->edit->loaded->scanners)
        check_selection(s, &scanner->selection, "scanner", scanner->place);
    KP_EACH (cooker, &s->edit->loaded->cookers)
        check_selection(s, &cooker->reads, "reads", cooker->place);
    KP_EACH (set, &s->edit->loaded->sets)
        check_selection(s, &set->selection, "set", set->place);
    KP_EACH (atlas, &s->edit->loaded->atlases)
        check_selection(s, &atlas->from, "atlas", atlas->place);
    KP_EACH (sku, &s->edit->loaded->skus) {
        check_selection(s, &sku->keep, "keep", sku->place);
        check_selection(s, &sku->exclude, "exclude", sku->place);
        check_selection(s, &sku->omit, "omit", sku->place);
    }
}

/* A relative reference holds if both of its ends move together. */
static bool is_broken(search *s, const kp_asset *owner, kp_reference reference,
                      kp_resolution target)
{
    kp_edit *edit = s->edit;
    const char *within = reference.within ? reference.within : owner->name;
    const char *new_within = kp_moved_name(edit, s->move, within);
    const char *moved = kp_moved_name(edit, s->move, target.name);
    uint32_t meant = kp_find_asset(&edit->after, moved ? moved : target.name);
    if (!moved && target.asset != KP_NONE && meant == KP_NONE)
        return edit->after_is_valid;
    if (!moved && !new_within)
        return false;
    reference.within = new_within ? new_within : within;
    kp_resolution now = kp_resolve(&edit->after, KP_NONE, &reference, &s->scan.arena);
    if (moved && meant == KP_NONE)
        return edit->after_is_valid || !kp_equal(now.name, moved);
    return now.asset != meant || (now.wrong_case && !target.wrong_case);
}

static void check_reference(search *s, uint32_t owner, const kp_reference *reference)
{
    const kp_catalog *catalog = &s->edit->before;
    const kp_asset *asset = &catalog->assets.items[owner];
    kp_place place = kp_place_of(catalog, owner, reference);
    uint32_t holder = reference->within ? kp_find_asset(catalog, reference->within) : owner;
    if (!reference->place.file)
        place.file = kp_moved_path(s->edit, s->move, &catalog->assets.items[holder]);
    else if (kp_equal(place.file, asset->path))
        place.file = kp_moved_path(s->edit, s->move, asset);
    if (reference->kind == KP_NEEDS_ALL) {
        check_selection(s, &reference->selection, "needs_all", place);
        return;
    }
    kp_resolution target = kp_resolve(catalog, owner, reference, &s->scan.arena);
    bool is_own_piece = target.asset != KP_NONE && catalog->assets.items[target.asset].piece &&
                        catalog->assets.items[target.asset].piece->sheet == owner;
    /* A move corrects the records. */
    bool is_corrected = s->move->files.count && kp_equal(place.file, KP_KESA_FILE);
    if (!is_own_piece && !is_corrected && is_broken(s, asset, *reference, target))
        add_break(s, "reference", target.written, place);
}

static int compare_breaks(const void *left, const void *right)
{
    const kp_break *a = left, *b = right;
    int order = KP_ORDER(kp_equal(a->kind, "error"), kp_equal(b->kind, "error"));
    if (!order)
        order = strcmp(a->place.file ? a->place.file : "", b->place.file ? b->place.file : "");
    order = order ? order : KP_ORDER(a->place.line, b->place.line);
    return order ? order : strcmp(a->text, b->text);
}

static void check_asset(search *s, uint32_t owner)
{
    kp_diag scan_errors = {0};
    if (!kp_scan_asset(&s->edit->before, owner, &s->scan, &scan_errors))
        kp_warn(s->diag, KP_IN(s->edit->before.assets.items[owner].path),
                "this cannot be scanned, so its references may break unlisted");
    KP_EACH (reference, &s->scan.references)
        if (reference->kind != KP_URL)
            check_reference(s, owner, reference);
    kp_diag_free(&scan_errors);
}

static void find_references(kp_edit *edit, kp_move *move, kp_diag *diag)
{
    search s = {edit, move, .diag = diag};
    check_selections(&s);
    for (uint32_t owner = 0; !edit->old_errors.errors && owner < edit->before.assets.count;
         owner++) {
        const kp_asset *asset = &edit->before.assets.items[owner];
        s.scan.takes_sources = false;
        check_asset(&s, owner);
        /* The type is the output's, and says nothing of what the source names. */
        s.scan.takes_sources = asset->cook && kp_is_cooked_type(asset->type);
        if (s.scan.takes_sources)
            check_asset(&s, owner);
    }
    kp_free_scan(&s.scan);
    kp_table_free(&s.loses);
    KP_SORT_UNIQUE(&move->breaks, compare_breaks);
}

static void find_symbols(kp_edit *edit, kp_move *move)
{
    kp_symbols before = {0}, after = {0};
    kp_diag ignored = {0};
    kp_name_symbols(&before, edit->project_before, &edit->before, &ignored);
    bool has_after = edit->after_is_valid &&
                     kp_name_symbols(&after, edit->project_after, &edit->after, &ignored);
    KP_EACH (symbol, &before.all) {
        kp_id id;
        if (has_after && kp_find_symbol(&after, symbol->text, &id))
            continue;
        const kp_moved_file *file = kp_moved_file_of(edit, move, symbol->meaning);
        if (!has_after && !file)
            continue;
        id = symbol->id;
        const char *moved = kp_moved_name(edit, move, symbol->meaning);
        if (moved)
            id.guid = kea_name_guid(moved);
        /* The move may give the file a cooker that renames it, or take one away. */
        uint32_t asset = has_after && moved && (file->from_renamed || kp_equal(moved, file->to))
                             ? kp_find_asset(&edit->after, file->to)
                             : KP_NONE;
        if (asset != KP_NONE && id.kind == KP_ID_STRONG)
            id.guid = edit->after.assets.items[asset].guid;
        const char *now = has_after ? kp_symbol_of(&after, id, &edit->arena) : NULL;
        KP_PUSH(&move->breaks, (kp_break){"symbol", kp_arena_string(&edit->arena, symbol->text),
                                          now ? kp_arena_string(&edit->arena, now) : NULL});
    }
    kp_diag_free(&ignored);
    kp_free_symbols(&before);
    kp_free_symbols(&after);
}

static void find_outputs(kp_edit *edit, kp_move *move)
{
    const kp_catalog *catalog = &edit->before;
    bool *is_moved = kp_alloc(catalog->assets.count, sizeof *is_moved);
    KP_EACH (file, &move->files)
        if (file->from_path)
            is_moved[kp_find_asset(catalog, file->from)] = true;
    kp_indices owners = kp_find_outputs_naming(catalog, is_moved);
    KP_EACH (owner, &owners) {
        const kp_asset *asset = &catalog->assets.items[*owner];
        KP_PUSH(&move->breaks,
                (kp_break){"output", asset->name, NULL, KP_IN(kp_moved_path(edit, move, asset))});
    }
    free(owners.items);
    free(is_moved);
}

void kp_find_breaks(kp_edit *edit, kp_move *move, kp_diag *diag)
{
    if (edit->old_errors.errors)
        kp_warn(diag, KP_NOWHERE, "the project has errors, so more may break than is listed");
    find_references(edit, move, diag);
    find_symbols(edit, move);
    find_outputs(edit, move);
}
