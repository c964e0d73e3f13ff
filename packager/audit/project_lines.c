/* Findings about the project's own lines: those that only unused files match, and the tags and
 * waivers that nothing uses. */
#include "packager/audit/steps.h"
#include "packager/catalog/select.h"
#include "packager/project/selector_index.h"
#include "packager/scan/resolve.h"

#include <string.h>

static void use_waivers(kp_findings *f, const char *written)
{
    kp_buffer tidy = kp_tidy_reference(written);
    const kp_selection *waivers = &f->project->allow_missing;
    kp_shortlist list = kp_shortlist_for(waivers->index, waivers->count, written);
    kp_shortlist_name(&list, tidy.data);
    for (size_t position = 0; position < list.count; position++) {
        size_t i = kp_shortlisted(&list, position);
        const kp_glob *glob = waivers->items[i].glob;
        f->waiver_is_used[i] = f->waiver_is_used[i] || kp_glob_matches(glob, written, NULL) ||
                               kp_glob_matches(glob, tidy.data, NULL);
    }
    kp_free_shortlist(&list);
    kp_buffer_free(&tidy);
}

static void use_tag(kp_findings *f, uint32_t tag)
{
    if (tag != KP_NONE)
        f->tag_is_used[tag] = true;
}

static void use_key(kp_findings *f, uint32_t key)
{
    if (key != KP_NONE)
        KP_EACH (tag, &f->catalog->keys.items[key].tags)
            use_tag(f, *tag);
}

void kp_gather_tags_and_waivers(kp_findings *f, const kp_plan *plan, const kp_plan_facts *facts)
{
    KP_EACH (written, &facts->waived)
        use_waivers(f, *written);
    KP_EACH (gap, &plan->gaps)
        if (gap->kind == KP_GAP_WAIVED)
            use_waivers(f, gap->written);
    KP_EACH (tag, &facts->set_tags)
        use_tag(f, *tag);
    KP_EACH (live, &plan->live) {
        if (live->id.kind == KP_ID_TAG)
            use_tag(f, kp_table_get(&f->catalog->tag_by_guid, live->id.guid));
        else if (live->id.kind == KP_ID_KEY)
            use_key(f, kp_table_get(&f->catalog->key_by_guid, live->id.guid));
    }
}

typedef struct judge {
    kp_findings *findings;
    const bool *stays;
    kp_pool listed; /* SKUs share the lines that they inherit */
    kp_indices picked;
    kp_arena scratch;
    kp_diag *diag;
} judge;

static void strand(judge *j, const char *field, const char *text, kp_place place)
{
    const char *key = kp_arena_format(&j->scratch, "%s:%u:%s", place.file, place.line, text);
    size_t known = j->listed.strings.count;
    if (kp_pool_add(&j->listed, key, strlen(key)) == known)
        KP_PUSH(&j->findings->stranded,
                (kp_stranded){field, kp_arena_string(&j->findings->arena, text), place});
}

static bool any_stays(const judge *j, const kp_indices *assets)
{
    KP_EACH (asset, assets)
        if (j->stays[*asset])
            return true;
    return false;
}

static bool would_match_nothing(judge *j, kp_selector selector)
{
    selector.takes_back = false;
    kp_select(j->findings->catalog, &(kp_selection){&selector, 1}, &j->picked, j->diag);
    return j->picked.count && !any_stays(j, &j->picked);
}

/* Returns whether a value is stranded, since each must exist. */
static bool judge_tags(judge *j, const kp_tag_list *tags, const char *field, bool optional)
{
    const kp_catalog *catalog = j->findings->catalog;
    bool any = false;
    KP_EACH (entry, tags) {
        KP_EACH (value, &entry->values) {
            uint32_t tag = kp_find_tag(catalog, entry->key, *value);
            use_tag(j->findings, tag);
            if (optional || tag == KP_NONE || any_stays(j, &catalog->tags.items[tag].assets))
                continue;
            strand(j, field, kp_arena_format(&j->scratch, "%s = \"%s\"", entry->key, *value),
                   entry->place);
            any = true;
        }
    }
    return any;
}

/* For a field that turns on a key's being there, whatever the value. */
static void judge_key(judge *j, const char *name, const char *field, kp_place place)
{
    const kp_catalog *catalog = j->findings->catalog;
    uint32_t key = kp_find_key(catalog, name);
    if (key == KP_NONE)
        return;
    KP_EACH (tag, &catalog->keys.items[key].tags)
        if (any_stays(j, &catalog->tags.items[*tag].assets))
            return;
    strand(j, field, name, place);
}

static void judge_selection(judge *j, const kp_selection *selection, const char *field)
{
    KP_EACH (selector, selection)
        if (!judge_tags(j, &selector->tags, field, selector->optional) && !selector->optional &&
            would_match_nothing(j, *selector))
            strand(j, field, selector->text, selector->place);
}

/* A scanner's selector may be there for what a cooker makes. */
static void judge_scanner(judge *j, const kp_selection *selection)
{
    const kp_catalog *catalog = j->findings->catalog;
    KP_EACH (selector, selection) {
        if (selector->optional || !kp_may_match_output(catalog, selector, NULL)) {
            judge_selection(j, &(kp_selection){selector, 1}, "scanner");
        } else if (!kp_may_match_output(catalog, selector, j->stays) &&
                   (would_match_nothing(j, *selector) || !j->picked.count)) {
            strand(j, "scanner", selector->text, selector->place);
        }
    }
}

static void judge_rule(judge *j, const kp_rule *rule)
{
    kp_findings *f = j->findings;
    uint32_t stored = rule->stored ? kp_find_asset(f->catalog, rule->stored) : KP_NONE;
    if (!rule->stored)
        judge_selection(j, &rule->selection, "import");
    else if (stored != KP_NONE && !j->stays[stored])
        strand(j, "record", rule->stored, rule->place);
    KP_EACH (reference, &rule->references) {
        KP_EACH (selector, &reference->selection) {
            if (!kp_globs_select(&f->project->allow_missing, selector->text))
                judge_selection(j, &(kp_selection){selector, 1}, "needs");
            else
                use_waivers(f, selector->text);
        }
    }
    KP_EACH (key, &rule->unique)
        judge_key(j, *key, "unique", rule->place);
}

static void judge_sku(judge *j, const kp_sku *sku)
{
    judge_selection(j, &sku->keep, "keep");
    judge_selection(j, &sku->exclude, "exclude");
    judge_selection(j, &sku->omit, "omit");
    judge_tags(j, &sku->only, "only", false);
    KP_EACH (entry, &sku->only) {
        /* The other values are what bars an asset. */
        use_key(j->findings, kp_find_key(j->findings->catalog, entry->key));
        if (!entry->values.count)
            judge_key(j, entry->key, "only", entry->place);
    }
}

static int compare_stranded(const void *left, const void *right)
{
    const kp_stranded *a = left, *b = right;
    int order = strcmp(a->place.file, b->place.file);
    order = order ? order : KP_ORDER(a->place.line, b->place.line);
    return order ? order : strcmp(a->text, b->text);
}

void kp_judge_project(kp_findings *f, const bool *stays, kp_diag *diag)
{
    judge j = {f, stays, .diag = diag};
    KP_EACH (rule, &f->project->rules)
        judge_rule(&j, rule);
    KP_EACH (scanner, &f->project->scanners)
        judge_scanner(&j, &scanner->selection);
    KP_EACH (cooker, &f->project->cookers)
        judge_selection(&j, &cooker->reads, "reads");
    KP_EACH (set, &f->project->sets)
        judge_selection(&j, &set->selection, "set");
    KP_EACH (sku, &f->project->skus)
        judge_sku(&j, sku);
    kp_pool_free(&j.listed);
    free(j.picked.items);
    kp_arena_free(&j.scratch);
    KP_SORT(&f->stranded, compare_stranded);

    for (uint32_t i = 0; i < f->project->allow_missing.count; i++)
        if (!f->waiver_is_used[i])
            KP_PUSH(&f->unused_waivers, i);
    KP_EACH (key, &f->catalog->keys)
        KP_EACH (tag, &key->tags)
            if (!f->tag_is_used[*tag])
                KP_PUSH(&f->unused_tags, *tag);
}
