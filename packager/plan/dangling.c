/* A link that leads nowhere is a missing file, or folder, in each set that might have held it. */
#include "base/path.h"
#include "base/text.h"
#include "packager/catalog/select.h"
#include "packager/plan/steps.h"
#include "packager/sources/stand_ins.h"

/* Whether the glob could match something below `folder`: a start of it matches the folder. */
static bool reaches_into(const kp_selector *selector, const char *folder)
{
    kp_arena scratch = {0};
    kp_diag ignored = {0};
    const char *text = selector->text;
    bool reaches = false;
    for (size_t end = 1; !reaches && text[end - 1]; end++) {
        if (text[end] != '/' && !(end > 1 && kp_starts_with(text + end - 2, "**")))
            continue;
        const kp_glob *start =
            kp_compile_glob(&scratch, kp_arena_slice(&scratch, text, end), KP_NOWHERE, &ignored);
        reaches = start && kp_glob_matches(start, folder, NULL);
    }
    kp_diag_free(&ignored);
    kp_arena_free(&scratch);
    return reaches;
}

/* A folder's name may have a dot too, so an extension counts only if files are known to have it. */
static bool is_named_like_a_file(const kp_catalog *catalog, const char *name)
{
    const char *extension = kp_path_extension(name);
    if (!extension[0] || kp_has_media_extension(name))
        return extension[0];
    KP_EACH (asset, &catalog->assets)
        if (kp_ends_with_folded(asset->name, extension))
            return true;
    return false;
}

/* The glob that might have selected the link or what is below it, or NULL. */
static const kp_selector *covering_glob(const kp_selection *selection, const char *name,
                                        const char *folder)
{
    for (size_t i = selection->count; i-- > 0;) {
        const kp_selector *selector = &selection->items[i];
        if (!selector->glob)
            continue;
        if (kp_glob_matches(selector->glob, name, NULL) ||
            (folder && kp_glob_matches(selector->glob, folder, NULL)))
            return selector->takes_back ? NULL : selector;
        if (folder && !selector->takes_back && reaches_into(selector, name))
            return selector;
    }
    return NULL;
}

/* No values stand for any. */
static bool is_wanted(const kp_tag_values *wanted, const char *value, size_t length)
{
    KP_EACH (one, &wanted->values)
        if (strlen(*one) == length && kp_compare_folded(*one, value, length) == 0)
            return true;
    return !wanted->values.count;
}

static bool may_capture(const kp_glob *glob, const char *name, const kp_tag_values *wanted)
{
    kp_span spans[KP_MOST_CAPTURES];
    bool is_known = kp_glob_matches(glob, name, spans);
    for (size_t i = 0; i < glob->capture_count; i++)
        if (kp_equal_folded(glob->captures[i], wanted->key) &&
            (!is_known || is_wanted(wanted, name + spans[i].start, spans[i].length)))
            return true;
    return false;
}

static bool may_have_tag(const kp_project *project, const char *name, const char *folder,
                         const kp_tag_values *wanted)
{
    KP_EACH (rule, &project->rules) {
        const kp_selector *selector = covering_glob(&rule->selection, name, folder);
        if (!selector)
            continue;
        if (rule->has_tag_function || may_capture(selector->glob, name, wanted))
            return true;
        KP_EACH (given, &rule->tags)
            KP_EACH (value, &given->values)
                if (kp_equal_folded(given->key, wanted->key) &&
                    is_wanted(wanted, *value, strlen(*value)))
                    return true;
    }
    return false;
}

static bool may_have_type(const kp_project *project, const char *name, const char *folder,
                          uint32_t type)
{
    bool is_plain = true;
    KP_EACH (rule, &project->rules) {
        if (!rule->type || !covering_glob(&rule->selection, name, folder))
            continue;
        if (rule->type == type || kp_type_of(rule->type)->piece_type == type ||
            (type == KEA_TYPE_TILE && kp_type_of(rule->type)->import))
            return true;
        is_plain = folder != NULL;
    }
    return is_plain && kp_is_plain_type(type);
}

static bool may_hold(const kp_project *project, const kp_selection *selection, const char *name,
                     const char *folder)
{
    if (covering_glob(selection, name, folder))
        return true;
    KP_EACH (selector, selection) {
        bool fits = !selector->glob && !selector->takes_back &&
                    (!selector->type || may_have_type(project, name, folder, selector->type));
        KP_EACH (wanted, &selector->tags)
            fits = fits && may_have_tag(project, name, folder, wanted);
        if (fits)
            return true;
    }
    return false;
}

static bool names_link(const kp_selection *selection, const char *name, const char *folder)
{
    return kp_globs_select(selection, name) || (folder && kp_globs_select(selection, folder));
}

void kp_add_dangling_gaps(kp_plan *plan, const kp_selection *selection, kp_gap gap)
{
    const kp_project *project = plan->project;
    KP_EACH (link, &plan->catalog->dangling) {
        const char *name = *link, *folder = kp_arena_format(&plan->arena, "%s/", name);
        if (!may_hold(project, selection, name, folder))
            continue;
        if (is_named_like_a_file(plan->catalog, name))
            folder = NULL;
        if (!may_hold(project, selection, name, folder) ||
            names_link(&project->ignore, name, folder) ||
            names_link(&plan->sku->exclude, name, folder) ||
            names_link(&plan->sku->omit, name, folder))
            continue;
        gap.written = gap.name = name;
        kp_add_missing_gap(plan, gap, names_link(&project->allow_missing, name, folder));
    }
}

void kp_add_dangling_ingredients(kp_plan *plan, const kp_selection *selection, uint32_t asset,
                                 kp_place place)
{
    const kp_project *project = plan->project;
    KP_EACH (link, &plan->catalog->dangling) {
        const char *name = *link, *folder = kp_arena_format(&plan->arena, "%s/", name);
        if (is_named_like_a_file(plan->catalog, name))
            folder = NULL;
        if (may_hold(project, selection, name, folder) &&
            !names_link(&project->ignore, name, folder) &&
            !names_link(&project->allow_missing, name, folder))
            kp_add_missing_gap(
                plan, (kp_gap){.written = name, .name = name, .from = asset, .place = place},
                false);
    }
}
