/* Applies the `import` rules, in order. */
#include "packager/catalog/origins.h"
#include "packager/catalog/readings.h"
#include "packager/catalog/select.h"
#include "packager/catalog/stages.h"

static bool tag_by_captures(kp_catalog *catalog, const kp_rule *rule, uint32_t asset, kp_diag *diag)
{
    const kp_selector *selector = rule->selection.count == 1
                                      ? rule->selection.items
                                      : kp_picked_by(catalog, &rule->selection, asset, diag);
    if (!selector || !selector->glob || !selector->glob->capture_count)
        return true;
    const char *name = catalog->assets.items[asset].name;
    kp_span spans[KP_MOST_CAPTURES];
    kp_glob_matches(selector->glob, name, spans);

    kp_arena scratch = {0};
    const char *values[KP_MOST_CAPTURES];
    kp_tag_values entries[KP_MOST_CAPTURES];
    kp_tag_list tags = {entries, selector->glob->capture_count};
    for (size_t i = 0; i < tags.count; i++) {
        values[i] = kp_arena_slice(&scratch, name + spans[i].start, spans[i].length);
        entries[i] = (kp_tag_values){selector->glob->captures[i], {&values[i], 1}, selector->place};
    }
    bool ok = kp_set_tags(catalog, asset, &tags, diag);
    kp_arena_free(&scratch);
    return ok;
}

static bool tag_by_function(kp_catalog *catalog, kp_result result, uint32_t number, uint32_t index,
                            kp_diag *diag)
{
    if (!kp_report_result(&result, diag))
        return false;
    kp_arena scratch = {0};
    kp_tag_list tags = kp_tags_read(&result, &scratch);
    bool ok = kp_set_tags(catalog, index, &tags, diag);
    KP_EACH (tag, &tags)
        kp_note_origin(catalog, index, kea_key_guid(tag->key),
                       catalog->project->rules.items[number].place);
    kp_arena_free(&scratch);
    return ok;
}

static void apply_switch(bool *field, kp_switch setting)
{
    if (setting != KP_UNSET)
        *field = setting == KP_ON;
}

static void amend_recipe(kp_catalog *catalog, kp_asset *asset, const kp_recipe *later)
{
    if (!later->given)
        return;
    if (asset->recipe) {
        kp_recipe *joined = kp_arena_copy(&catalog->arena, asset->recipe, 1, sizeof *joined);
        kp_amend_recipe(joined, later);
        later = joined;
    }
    asset->recipe = later;
}

static bool fail_misplaced(const kp_asset *asset, const char *field, kp_place place, kp_diag *diag)
{
    const char *type = kea_type_name(asset->type);
    kp_fail(diag, place, "`%s` means nothing for '%s', %s%s", field, asset->name,
            type ? "whose type is " : "which has no type", type ? type : "");
    return kp_cure(diag, asset->piece ? "give it to the sheet instead"
                                      : "give it a `type` that has the field, or drop the field");
}

/* A broad rule may give options that a later type has no use for. These cases are slips. */
static bool check_fields(const kp_rule *rule, const kp_asset *asset, kp_diag *diag)
{
    const char *field = kp_misplaced_field(&rule->recipe, asset->type);
    if (asset->piece && (rule->type || rule->has_tag_function || rule->cook.count))
        field = rule->type ? "type" : rule->cook.count ? "cook" : "tags = function";
    return !field || !(rule->type || asset->piece) ||
           fail_misplaced(asset, field, rule->place, diag);
}

static bool apply_rule(kp_catalog *catalog, const kp_project *project, uint32_t number,
                       uint32_t index, kp_diag *diag)
{
    const kp_rule *rule = &project->rules.items[number];
    /* First, while the asset is still as the selectors saw it. */
    if (!tag_by_captures(catalog, rule, index, diag))
        return false;
    kp_asset *asset = &catalog->assets.items[index];
    if (rule->type && !asset->piece)
        asset->type = rule->type;
    if (!check_fields(rule, asset, diag))
        return false;
    if (rule->has_cook && !asset->piece)
        asset->cook = rule->cook.count ? &rule->cook : NULL;
    amend_recipe(catalog, asset, &rule->recipe);
    kp_note_origin_of_options(catalog, index, rule);
    apply_switch(&asset->has_ids, rule->ids);
    apply_switch(&asset->is_scanned, rule->scan);
    if (rule->references.count || rule->has_scan_options)
        kp_arena_push(&catalog->arena, &asset->rules, number);
    return kp_set_tags(catalog, index, &rule->tags, diag);
}

/* False only if no more rules can be applied. */
static bool apply_to_all(kp_catalog *catalog, uint32_t number, const kp_indices *assets,
                         bool are_pieces, kp_diag *diag)
{
    bool has_function = catalog->project->rules.items[number].has_tag_function && !are_pieces;
    kp_readings calls = {0};
    for (size_t i = 0; has_function && i < assets->count; i++)
        KP_PUSH(&calls,
                (kp_reading){KP_READ_TAGS, catalog->assets.items[assets->items[i]].source->handle,
                             number});
    kp_results results;
    bool ok = kp_take_readings(catalog, &calls, &results, diag);
    for (size_t i = 0; ok && i < assets->count; i++)
        if (!apply_rule(catalog, catalog->project, number, assets->items[i], diag) ||
            (has_function &&
             !tag_by_function(catalog, kp_result_of(&results, i), number, assets->items[i], diag)))
            break;
    kp_free_results(&results);
    free(calls.items);
    return ok;
}

/* A record's file may be gone, and is then missing to whatever would have shipped it. */
static void check_rule(kp_catalog *catalog, const kp_rule *rule, kp_diag *diag)
{
    if (!rule->stored) {
        kp_check_selection(catalog, &rule->selection, "import", diag);
    } else if (kp_find_asset(catalog, rule->stored) == KP_NONE) {
        kp_warn(diag, rule->place, "there is a record for '%s', but no such asset", rule->stored);
        kp_cure(diag, "put the file back, follow it with 'keapack mv', or 'keapack rm' the record");
        KP_PUSH(&catalog->dangling, rule->stored);
        KP_PUSH(&catalog->orphans, rule->stored);
    }
}

static bool apply_rules(kp_catalog *catalog, const kp_project *project, bool to_pieces,
                        kp_diag *diag)
{
    size_t errors = diag->errors;
    kp_indices picked = {0};
    for (uint32_t number = 0; number < project->rules.count; number++) {
        const kp_rule *rule = &project->rules.items[number];
        if (to_pieces && !kp_rule_names_pieces(rule))
            continue;
        /* Now, since a later rule may be what gives the tags that this one selects by. */
        if (to_pieces == kp_rule_names_pieces(rule))
            check_rule(catalog, rule, diag);
        kp_select(catalog, &rule->selection, &picked, diag);
        size_t kept = 0;
        KP_EACH (asset, &picked)
            if (to_pieces == (catalog->assets.items[*asset].piece != NULL))
                picked.items[kept++] = *asset;
        picked.count = kept;
        if (!apply_to_all(catalog, number, &picked, to_pieces, diag))
            break;
    }
    free(picked.items);
    KP_SORT_UNIQUE(&catalog->dangling, kp_compare_strings);
    KP_SORT_UNIQUE(&catalog->orphans, kp_compare_strings);
    return diag->errors == errors;
}

/* Records are applied last, to win. This lets the rules before them select by what they say. */
static bool preview_records(kp_catalog *catalog, const kp_project *project, kp_diag *diag)
{
    bool ok = true;
    KP_EACH (rule, &project->rules) {
        uint32_t asset = rule->stored ? kp_find_asset(catalog, rule->stored) : KP_NONE;
        if (asset != KP_NONE) {
            catalog->assets.items[asset].type = rule->type;
            ok &= kp_set_tags(catalog, asset, &rule->tags, diag);
        }
    }
    return ok;
}

bool kp_apply_rules(kp_catalog *catalog, const kp_project *project, kp_diag *diag)
{
    return preview_records(catalog, project, diag) && apply_rules(catalog, project, false, diag);
}

/* A rule with no `type` is a slip too, if its options suit none of the assets that it selects. */
static bool check_use(kp_catalog *catalog, const kp_rule *rule, kp_diag *diag)
{
    if (rule->type || !rule->recipe.given)
        return true;
    kp_indices picked = {0};
    kp_select(catalog, &rule->selection, &picked, diag);
    const kp_asset *asset = NULL;
    unsigned unused = rule->recipe.given;
    KP_EACH (index, &picked) {
        asset = &catalog->assets.items[*index];
        unused &= ~(kp_cut_of(catalog, asset) ? KP_SHEET_FIELDS : kp_type_of(asset->type)->fields);
    }
    free(picked.items);
    return !asset || !unused ||
           fail_misplaced(asset, kp_misplaced_field(&(kp_recipe){.given = unused}, 0), rule->place,
                          diag);
}

bool kp_apply_piece_rules(kp_catalog *catalog, const kp_project *project, kp_diag *diag)
{
    if (!apply_rules(catalog, project, true, diag))
        return false;
    KP_EACH (asset, &catalog->assets)
        if (asset->recipe && !asset->type && !kp_cut_of(catalog, asset))
            return fail_misplaced(asset, kp_misplaced_field(asset->recipe, 0), asset->recipe->place,
                                  diag);
    KP_EACH (rule, &project->rules)
        if (!check_use(catalog, rule, diag))
            return false;
    return true;
}
