/* Applies the `import` rules, in order. */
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

static bool tag_by_function(kp_catalog *catalog, kp_project *project, uint32_t rule, uint32_t index,
                            kp_diag *diag)
{
    kp_asset *asset = &catalog->assets.items[index];
    kp_buffer bytes = {0};
    kp_arena scratch = {0};
    kp_tag_list tags = {0};
    asset->was_read = true;
    bool ok = kp_read_asset(catalog, index, &bytes, diag);
    kp_script_input input = {asset->name, asset->path, kp_buffer_text(&bytes), bytes.size};
    ok = ok && kp_run_tag_function(project, rule, &input, &scratch, &tags, diag) &&
         kp_set_tags(catalog, index, &tags, diag);
    free(tags.items);
    kp_arena_free(&scratch);
    kp_buffer_free(&bytes);
    return ok;
}

static void apply_switch(bool *field, kp_switch setting)
{
    if (setting != KP_UNSET)
        *field = setting == KP_ON;
}

static bool apply_rule(kp_catalog *catalog, kp_project *project, uint32_t number, uint32_t index,
                       kp_diag *diag)
{
    const kp_rule *rule = &project->rules.items[number];
    /* First, while the asset is still as the selectors saw it. */
    if (!tag_by_captures(catalog, rule, index, diag))
        return false;
    kp_asset *asset = &catalog->assets.items[index];
    if (rule->type)
        asset->type = rule->type;
    apply_switch(&asset->has_ids, rule->ids);
    apply_switch(&asset->is_scanned, rule->scan);
    if (rule->references.count)
        KP_PUSH(&asset->rules, number);
    return kp_set_tags(catalog, index, &rule->tags, diag) &&
           (!rule->has_tag_function || tag_by_function(catalog, project, number, index, diag));
}

bool kp_apply_rules(kp_catalog *catalog, kp_project *project, kp_diag *diag)
{
    size_t errors = diag->errors;
    kp_indices picked = {0};
    for (uint32_t number = 0; number < project->rules.count; number++) {
        const kp_rule *rule = &project->rules.items[number];
        /* Now, since a later rule may be what gives the tags that this one selects by. */
        kp_check_selection(catalog, &rule->selection, "import", diag);
        kp_select(catalog, &rule->selection, &picked, diag);
        KP_EACH (asset, &picked)
            if (!apply_rule(catalog, project, number, *asset, diag))
                break;
    }
    free(picked.items);
    return diag->errors == errors;
}
