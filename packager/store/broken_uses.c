/* Finds the selectors, references and symbols that a move breaks outside the records. */
#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/ids/symbols.h"
#include "packager/scan/resolve.h"
#include "packager/scan/scan.h"
#include "packager/store/move.h"

static void add_break(kp_edit *edit, kp_move *move, const char *kind, const char *text,
                      kp_place place)
{
    place.file = place.file ? kp_arena_string(&edit->arena, place.file) : NULL;
    KP_PUSH(&move->breaks, (kp_break){kind, kp_arena_string(&edit->arena, text), NULL, place});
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

/* `place` stands in for a scanner's selector, which has none of its own. */
static void check_selection(kp_edit *edit, kp_move *move, const kp_selection *selection,
                            const char *field, kp_place place)
{
    const kp_selector *last = last_match(selection, move->from, move->from_renamed);
    if (!last || last_match(selection, move->to, move->to_renamed))
        return;
    add_break(edit, move, "selector", kp_arena_format(&edit->arena, "%s '%s'", field, last->text),
              last->place.file ? last->place : place);
}

static void check_selections(kp_edit *edit, kp_move *move)
{
    KP_EACH (rule, &edit->loaded->rules)
        check_selection(edit, move, &rule->selection, "import", rule->place);
    KP_EACH (scanner, &edit->loaded->scanners)
        check_selection(edit, move, &scanner->selection, "scanner", scanner->place);
    KP_EACH (cooker, &edit->loaded->cookers)
        check_selection(edit, move, &cooker->reads, "reads", cooker->place);
    KP_EACH (sku, &edit->loaded->skus) {
        check_selection(edit, move, &sku->keep, "keep", sku->place);
        check_selection(edit, move, &sku->exclude, "exclude", sku->place);
        check_selection(edit, move, &sku->omit, "omit", sku->place);
    }
}

/* Returns the asset that the reference would mean if its owner had the name `name`. */
static uint32_t resolve_as(const kp_catalog *catalog, uint32_t owner, const char *name,
                           kp_reference reference, kp_arena *arena)
{
    if (!reference.within)
        reference.within = name;
    return kp_resolve(catalog, owner, &reference, arena).asset;
}

static void check_reference(kp_edit *edit, kp_move *move, uint32_t owner,
                            const kp_reference *reference, kp_arena *arena)
{
    const kp_catalog *catalog = &edit->before;
    const kp_asset *asset = &catalog->assets.items[owner];
    kp_place place = kp_place_of(catalog, owner, reference);
    bool is_moved = kp_equal_folded(asset->name, move->from);
    if (is_moved && move->to_path && kp_equal(place.file, asset->path))
        place.file = move->to_path;
    if (reference->kind == KP_NEEDS_ALL) {
        check_selection(edit, move, &reference->selection, "needs_all", place);
        return;
    }
    kp_resolution target = kp_resolve(catalog, owner, reference, arena);
    bool is_own_piece = target.asset != KP_NONE && catalog->assets.items[target.asset].piece &&
                        catalog->assets.items[target.asset].piece->sheet == owner;
    if (is_own_piece || kp_equal(place.file, KP_KESA_FILE))
        return;
    if (kp_moved_name(edit, move, target.name) ||
        (is_moved && resolve_as(catalog, owner, move->to, *reference, arena) != target.asset))
        add_break(edit, move, "reference", target.written, place);
}

static int compare_breaks(const void *left, const void *right)
{
    const kp_break *a = left, *b = right;
    int order = strcmp(a->place.file ? a->place.file : "", b->place.file ? b->place.file : "");
    order = order ? order : KP_ORDER(a->place.line, b->place.line);
    return order ? order : strcmp(a->text, b->text);
}

static void check_asset(kp_edit *edit, kp_move *move, uint32_t owner, kp_scan *scan, kp_diag *diag)
{
    kp_diag scan_errors = {0};
    if (!kp_scan_asset(&edit->before, owner, scan, &scan_errors))
        kp_warn(diag, KP_IN(edit->before.assets.items[owner].path),
                "this cannot be scanned, so its references may break unlisted");
    KP_EACH (reference, &scan->references)
        if (reference->kind != KP_URL)
            check_reference(edit, move, owner, reference, &scan->arena);
    kp_diag_free(&scan_errors);
}

void kp_find_broken_references(kp_edit *edit, kp_move *move, kp_diag *diag)
{
    check_selections(edit, move);
    kp_scan scan = {0};
    for (uint32_t owner = 0; !edit->old_errors.errors && owner < edit->before.assets.count;
         owner++) {
        const kp_asset *asset = &edit->before.assets.items[owner];
        scan.takes_sources = false;
        check_asset(edit, move, owner, &scan, diag);
        /* The type is the output's, and says nothing of what the source names. */
        scan.takes_sources = asset->cook && kp_is_cooked_type(asset->type);
        if (scan.takes_sources)
            check_asset(edit, move, owner, &scan, diag);
    }
    kp_free_scan(&scan);
    KP_SORT_UNIQUE(&move->breaks, compare_breaks);
}

void kp_find_broken_symbols(kp_edit *edit, kp_move *move, bool has_after)
{
    kp_symbols before = {0}, after = {0};
    kp_diag ignored = {0};
    kp_name_symbols(&before, edit->project_before, &edit->before, &ignored);
    has_after = has_after && kp_name_symbols(&after, edit->project_after, &edit->after, &ignored);
    KP_EACH (symbol, &before.all) {
        const char *moved = kp_moved_name(edit, move, symbol->meaning);
        kp_id id;
        if (has_after ? kp_find_symbol(&after, symbol->text, &id) : !moved)
            continue;
        id = symbol->id;
        if (moved)
            id.guid = kea_name_guid(moved);
        /* The move may give the file a cooker that renames it, or take one away. */
        uint32_t file = has_after && moved && (move->from_renamed || kp_equal(moved, move->to))
                            ? kp_find_asset(&edit->after, move->to)
                            : KP_NONE;
        if (file != KP_NONE && id.kind == KP_ID_STRONG)
            id.guid = edit->after.assets.items[file].guid;
        const char *now = has_after ? kp_symbol_of(&after, id, &edit->arena) : NULL;
        KP_PUSH(&move->breaks, (kp_break){"symbol", kp_arena_string(&edit->arena, symbol->text),
                                          now ? kp_arena_string(&edit->arena, now) : NULL});
    }
    kp_diag_free(&ignored);
    kp_free_symbols(&before);
    kp_free_symbols(&after);
}
