#include "packager/scan/target.h"

#include "packager/catalog/select.h"
#include "packager/scan/resolve.h"

#include <string.h>

static const char *if_waived(const kp_resolver *resolver, const char *written)
{
    return kp_allows_missing(resolver->project, written) ? written : NULL;
}

static const char *waived_candidate(const kp_resolver *resolver, const kp_reference *reference)
{
    if (!reference->names.count)
        return kp_waiver_of_guid(resolver->project, reference->guid);
    KP_EACH (candidate, &reference->names)
        if (if_waived(resolver, *candidate))
            return *candidate;
    return NULL;
}

static kp_target resolve_name(const kp_resolver *resolver, uint32_t from,
                              const kp_reference *reference, kp_arena *arena)
{
    kp_resolution found =
        kp_resolve_allowed(resolver->catalog, resolver->bars, from, reference, arena);
    kp_target target = {.written = found.written,
                        .asset = found.asset,
                        .name = found.name,
                        .guid = found.guid,
                        .wrong_case = found.wrong_case};
    if (found.asset != KP_NONE)
        return target;
    if (reference->kind == KP_WEAK) {
        target.status = KP_TARGET_OPTIONAL;
    } else {
        target.waived_as = found.is_dangling ? if_waived(resolver, found.written)
                                             : waived_candidate(resolver, reference);
        target.status = target.waived_as ? KP_TARGET_WAIVED : KP_TARGET_MISSING;
    }
    return target;
}

static bool must_match(const kp_selector *selector)
{
    return !selector->optional && !selector->takes_back;
}

static bool may_be_empty(const kp_selection *selection)
{
    KP_EACH (selector, selection)
        if (must_match(selector))
            return false;
    return true;
}

static uint32_t number_set(kp_resolver *resolver, const kp_selection *selection)
{
    kp_buffer text = {0}, key = {0};
    KP_EACH (selector, selection) {
        kp_append_format(&text, "%s%s", text.size ? ", " : "", selector->text);
        /* A file's name may read like a list, or like a selector of another kind. */
        kp_append_format(&key, "%d%d%d%zu:%s", selector->glob != NULL, selector->takes_back,
                         selector->optional, strlen(selector->text), selector->text);
    }
    uint32_t number = kp_pool_add(&resolver->set_keys, kp_buffer_text(&key), key.size);
    if (number == resolver->set_texts.count)
        KP_PUSH(&resolver->set_texts,
                kp_arena_string(&resolver->set_keys.arena, kp_buffer_text(&text)));
    kp_buffer_free(&key);
    kp_buffer_free(&text);
    return number;
}

static kp_target resolve_set(kp_resolver *resolver, const kp_selection *selection, kp_diag *diag)
{
    uint32_t number = number_set(resolver, selection);
    kp_target target = {.written = resolver->set_texts.items[number],
                        .asset = KP_NONE,
                        .is_new_set = number == resolver->sets.count};
    if (target.is_new_set) {
        KP_PUSH(&resolver->sets, (kp_indices){0});
        kp_select(resolver->catalog, selection, &resolver->sets.items[number], diag);
    }
    target.members = resolver->sets.items[number];
    if (target.members.count)
        return target;
    if (may_be_empty(selection)) {
        target.status = KP_TARGET_OPTIONAL;
    } else {
        target.waived_as = if_waived(resolver, target.written);
        target.status = target.waived_as ? KP_TARGET_WAIVED : KP_TARGET_MISSING;
    }
    return target;
}

kp_target kp_resolve_reference(kp_resolver *resolver, uint32_t from, const kp_reference *reference,
                               kp_arena *arena, kp_diag *diag)
{
    if (reference->kind == KP_NEEDS_ALL)
        return resolve_set(resolver, &reference->selection, diag);
    if (reference->kind != KP_URL)
        return resolve_name(resolver, from, reference, arena);
    const char *url = reference->names.items[0];
    return (kp_target){KP_TARGET_URL, url, if_waived(resolver, url), KP_NONE};
}

void kp_free_resolver(kp_resolver *resolver)
{
    KP_EACH (set, &resolver->sets)
        free(set->items);
    free(resolver->sets.items);
    free(resolver->set_texts.items);
    kp_pool_free(&resolver->set_keys);
}

bool kp_is_unmatched(const kp_catalog *catalog, const kp_selector *selector, kp_diag *diag)
{
    return must_match(selector) && !kp_matches_any(catalog, selector, diag);
}
